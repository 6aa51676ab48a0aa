package dev.berth.feature.jsp;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JspIT {
    private static final String JSTL = """
            <%@ taglib prefix="c" uri="jakarta.tags.core" %><c:forEach var="n" begin="1" end="3">${n}</c:forEach>""";

    private static Berth berth;
    private static List<Path> jstl;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        jstl = Published.jars(
                "org.glassfish.web:jakarta.servlet.jsp.jstl:3.0.1",
                "jakarta.servlet.jsp.jstl:jakarta.servlet.jsp.jstl-api:3.0.2");
        berth = new Berth(home);
        for (Path jar : jstl) {
            berth.put("lib/" + jar.getFileName(), Files.readAllBytes(jar));
        }
        berth.start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void jstlComesFromLib() throws IOException {
        berth.drop("bare", new TestApp().file("index.jsp", JSTL)).awaitText("/bare/", "123");
    }

    @Test
    void anAppWithItsOwnJstlAndBeansUnloadsWithNoCure() throws IOException {
        for (String version : List.of("one", "two")) {
            berth.drop(
                    "own",
                    new TestApp()
                            .libs(jstl)
                            .source("package app; public class Boat { public String getName() { return \"" + version
                                    + "\"; } }")
                            .file("index.jsp", JSTL + """
                            <jsp:useBean id="boat" class="app.Boat"/>${boat.name}<jsp:getProperty name="boat" property="name"/>"""));
            berth.awaitText("/own/", "123" + version + version);
        }
        berth.await(() -> assertThat(berth.log()).containsPattern("(?m)own#1 unloaded: [\\d,]+ class(es)?$"));
    }

    @Test
    void aPageCanBeAServletAndATagLibraryCanAddAListener() throws IOException {
        TestApp tags = new TestApp().file("META-INF/a.tld", """
                        <taglib><tlib-version>1.0</tlib-version><short-name>a</short-name>
                        <listener><listener-class>lib.Mark</listener-class></listener></taglib>""").source("""
                        package lib;
                        public class Mark implements ServletContextListener {
                            public void contextInitialized(ServletContextEvent event) {
                                event.getServletContext().setAttribute("mark", "marked");
                            }
                        }""");
        berth.drop(
                "named",
                new TestApp()
                        .lib("tags.jar", tags)
                        .file("WEB-INF/page.jsp", "${mark}")
                        .webXml("""
                <servlet><servlet-name>p</servlet-name><jsp-file>/WEB-INF/page.jsp</jsp-file>
                  <load-on-startup>1</load-on-startup></servlet>
                <servlet-mapping><servlet-name>p</servlet-name><url-pattern>/p</url-pattern></servlet-mapping>"""));

        berth.awaitText("/named/p", "marked");
    }

    @Test
    void aCompileErrorNamesItsFileAndLineInTheLogOnly() throws IOException {
        berth.drop("broken", new TestApp().file("index.html", "up").file("bad.jsp", "\n\n<% int secret = nothing; %>"));
        berth.awaitText("/broken/", "up");

        Response response = berth.get("/broken/bad.jsp");

        assertThat(response.statusCode()).isEqualTo(500);
        assertThat(response.asString()).doesNotContain("secret");
        berth.awaitLog("line: [3] in the jsp file: [/bad.jsp]");
    }

    @Test
    void editedPagesTagsAndFilesShowInTheSameGenerationEvenIfTheyKeepTheirTime() throws IOException {
        String page = "<%@ taglib prefix='t' tagdir='/WEB-INF/tags' %><t:word/> ";
        berth.dropDirectory(
                "edit",
                new TestApp()
                        .file("index.jsp", page + "one")
                        .file("WEB-INF/tags/word.tag", "old")
                        .file("a.txt", "one"));
        berth.awaitText("/edit/", "old one");
        assertThat(berth.text("/edit/a.txt")).isEqualTo("one");

        edit("WEB-INF/tags/word.tag", "new");
        berth.awaitText("/edit/", "new one");
        edit("index.jsp", page + "two");
        edit("a.txt", "two");

        berth.awaitText("/edit/", "new two");
        berth.awaitText("/edit/a.txt", "two");
        assertThat(berth.log()).doesNotContain("edit#2");
    }

    private static void edit(String path, String text) throws IOException {
        Path file = berth.home.resolve("deploy/edit").resolve(path);
        FileTime time = Files.getLastModifiedTime(file);
        Path staged = Files.setLastModifiedTime(Files.writeString(berth.home.resolve("edited"), text), time);
        Files.move(staged, file, ATOMIC_MOVE);
    }
}
