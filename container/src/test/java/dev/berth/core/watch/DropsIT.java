package dev.berth.core.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Load;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What people do to deploy/, against the built jar. */
class DropsIT {
    @TempDir
    static Path home;

    private static Berth berth;
    private static Path deploy;

    @BeforeAll
    static void start() throws IOException {
        berth = new Berth(home).jvm("-Xmx256m");
        berth.settings("quiet-time=100ms", "stall-time=200ms", "scan-time=100ms", "vanish-time=1h", "undeploy-time=1h");
        berth.start();
        deploy = home.resolve("deploy");
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void halfAWarNeverServesAndTheRestIsTakenWhenItComes() throws Exception {
        berth.drop("slow", TestApp.version("v1")).awaitText("/slow/version", "v1");
        byte[] war = TestApp.version("v2").zip();
        try (Load load = new Load(berth, "/slow/version", 2)) {
            Files.write(deploy.resolve("slow.war"), Arrays.copyOf(war, war.length / 2));
            berth.awaitLog("deploy/slow.war is not a whole WAR");
            assertThat(berth.text("/slow/version")).isEqualTo("v1");

            Files.write(deploy.resolve("slow.war"), Arrays.copyOfRange(war, war.length / 2, war.length), APPEND);
            berth.awaitText("/slow/version", "v2");
            load.awaitMore();
        }
    }

    @Test
    void aDirectoryThatIsDeletedAndCopiedAgainFailsNoRequest() throws Exception {
        berth.dropDirectory("copied", TestApp.version("v1").webXml("")).awaitText("/copied/version", "v1");
        TestApp next = TestApp.version("v2").webXml("");
        try (Load load = new Load(berth, "/copied/version", 2)) {
            Folders.delete(deploy.resolve("copied"));
            berth.drop("meanwhile", TestApp.version("v1")).awaitText("/meanwhile/version", "v1");
            load.awaitMore();
            next.writeTo(deploy.resolve("copied"));
            berth.awaitText("/copied/version", "v2");
        }
    }

    @Test
    void aCopyThatLandsInsideTheDropIsNamed() throws Exception {
        berth.dropDirectory("nested", TestApp.version("v1")).awaitText("/nested/version", "v1");
        Files.move(TestApp.version("v2").writeTo(home.resolve("build")), deploy.resolve("nested/nested"));
        berth.awaitLog("nested holds a second app in nested/nested/");
        assertThat(berth.text("/nested/version")).isEqualTo("v1");

        berth.dropDirectory("holder", TestApp.version("v1").file("build/WEB-INF/web.xml", ""));
        berth.awaitLog("build/WEB-INF/ counts as plain files");
    }

    @Test
    void pagesShowInPlaceButWaitWhereCodeChangedWithThem() throws Exception {
        TestApp app = TestApp.version("v1")
                .file("page.txt", "one")
                .file("page.jsp", "<%@ taglib prefix='t' tagdir='/WEB-INF/tags' %>one <t:word/>")
                .file("WEB-INF/tags/word.tag", "one");
        berth.dropDirectory("pages", app).awaitText("/pages/page.jsp", "one one");
        assertThat(berth.text("/pages/page.txt")).isEqualTo("one");

        berth.put("deploy/pages/WEB-INF/tags/word.tag", "two".getBytes(UTF_8)).awaitText("/pages/page.jsp", "one two");
        berth.put("deploy/pages/page.txt", "two".getBytes(UTF_8)).awaitText("/pages/page.txt", "two");
        assertThat(berth.log()).doesNotContain("pages#2");

        berth.put("deploy/pages/WEB-INF/classes/app/Torn.class", new byte[3]);
        berth.awaitLog("WEB-INF/classes/app/Torn.class is not a class file");
        berth.put("deploy/pages/page.txt", "three".getBytes(UTF_8));
        berth.put("deploy/pages/WEB-INF/classes/app/Also.class", new byte[3]);
        berth.awaitLog("WEB-INF/classes/app/Also.class is not a class file");
        assertThat(berth.text("/pages/page.txt")).isEqualTo("two");
    }

    @Test
    void aWarMakesAGenerationWhenItChangesOrIsTouched() throws Exception {
        berth.drop("touched", new TestApp().file("index.html", "one")).awaitLog("touched#1 serving");
        berth.drop("touched", new TestApp().file("index.html", "two")).awaitLog("touched#2 serving");
        Files.setLastModifiedTime(deploy.resolve("touched.war"), FileTime.fromMillis(1_000_000));
        berth.awaitLog("touched#3 serving");
    }

    @Test
    void theNameComesFromTheLinkAndMovingItRedeploys() throws Exception {
        for (String version : List.of("v1", "v2")) {
            Path release =
                    TestApp.version(version).writeTo(home.resolve("releases").resolve(version));
            Files.move(Files.createSymbolicLink(home.resolve("link"), release), deploy.resolve("linked"), ATOMIC_MOVE);
            berth.awaitText("/linked/version", version);
        }
    }

    @Test
    void aLinkOutOfThePublicFilesIsServedOnlyWithTheSetting() throws Exception {
        Path drop = TestApp.version("v1").writeTo(home.resolve("outward"));
        Files.createSymbolicLink(drop.resolve("out.txt"), Files.writeString(home.resolve("out.txt"), "outside"));
        Files.move(drop, deploy.resolve("outward"));
        berth.awaitLog("out.txt is left out", "outward#1 serving");
        assertThat(berth.get("/outward/out.txt").statusCode()).isEqualTo(404);

        berth.appSettings("outward", "follow-links=true").awaitText("/outward/out.txt", "outside");
        berth.put("out.txt", "edited".getBytes(UTF_8)).awaitText("/outward/out.txt", "edited");
    }

    @Test
    void aFolderFromTomcatServesTheWarAndSaysSo() throws Exception {
        berth.drop("Tomcat 1.0", TestApp.version("v2")).dropDirectory("Tomcat 1.0", TestApp.version("v1"));
        berth.awaitLog("deploy/Tomcat 1.0.war is the drop, so deploy/Tomcat 1.0 is ignored");
        berth.awaitText("/Tomcat%201.0/version", "v2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bom    | UTF-8      | '\ufeff'
            wide   | UTF-16     | <?xml version="1.0" encoding="UTF-16"?>
            latin  | ISO-8859-1 | <?xml version="1.0" encoding="ISO-8859-1"?>
            old    | UTF-8      | <!DOCTYPE web-app PUBLIC "-//Sun Microsystems, Inc.//DTD Web Application 2.3//EN" "web-app_2_3.dtd">
            """)
    void oldAndOddlyEncodedDescriptorsAreRead(String name, String encoding, String prolog) throws Exception {
        berth.drop(name, described((prolog + descriptor("\u00e9")).getBytes(Charset.forName(encoding))));
        berth.awaitText("/" + name + "/word", "%C3%A9");
    }

    @Test
    void aDescriptorFetchesNothingAndReadsNoFile() throws Exception {
        Path secret = Files.writeString(home.resolve("secret"), "hush");
        try (ServerSocketChannel server = ServerSocketChannel.open()) {
            server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .configureBlocking(false);
            String prolog = "<!DOCTYPE web-app SYSTEM 'http://127.0.0.1:%d/web.dtd' [<!ENTITY e SYSTEM '%s'>]>"
                    .formatted(server.socket().getLocalPort(), secret.toUri());
            berth.drop("entity", described((prolog + descriptor("&e;")).getBytes(UTF_8)));

            berth.await(() -> assertThat(berth.log()).containsPattern("entity#1 (serving|refused)"));
            assertThat(berth.get("/entity/word").asString() + berth.log()).doesNotContain("hush");
            assertThat(server.accept()).isNull();
        }
    }

    @Test
    void malformedXmlIsNamedWithItsLine() throws Exception {
        berth.drop("malformed", TestApp.version("v1").webXml("\n<servlet></filter>"));
        berth.await(() -> assertThat(berth.log()).containsPattern("malformed#1 refused.*web\\.xml.*line 3"));
    }

    @Test
    void anArchiveWithTooManyEntriesIsRefusedInASmallHeap() throws Exception {
        Path war = home.resolve("many.zip");
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(war)))) {
            for (int i = 0; i <= 200_000; i++) {
                ZipEntry entry = new ZipEntry("f" + i);
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(0);
                entry.setCrc(0);
                zip.putNextEntry(entry);
            }
        }
        Files.move(war, deploy.resolve("many.war"));
        berth.awaitLog("many.war has more than the limit of 200,000 entries");
    }

    @Test
    void aJavaxAppServesAndRedeploysAndItsDropStaysUntouched() throws Exception {
        List<Path> api = Published.jars("javax.servlet:javax.servlet-api:4.0.1");
        TestApp library = new TestApp().against(api).source("""
                package lib;
                public class Base extends javax.servlet.http.HttpServlet {}""");
        for (String version : List.of("v1", "v2")) {
            TestApp app = new TestApp().against(api).lib("base.jar", library).source("""
                    package app;
                    import javax.servlet.http.*;
                    @javax.servlet.annotation.WebServlet("/version")
                    public class Old extends lib.Base {
                        protected void doGet(HttpServletRequest in, HttpServletResponse out) throws IOException {
                            out.getWriter().print("%s");
                        }
                    }""".formatted(version));
            berth.drop("legacy", app).awaitText("/legacy/version", version);
            assertThat(deploy.resolve("legacy.war")).hasBinaryContent(app.zip());
        }
        berth.awaitLog("legacy.war is written for javax.servlet", "legacy#1 unloaded");
    }

    private static String descriptor(String word) {
        return """
                <web-app>
                <context-param><param-name>word</param-name><param-value>%s</param-value></context-param>
                <servlet><servlet-name>w</servlet-name><servlet-class>Word</servlet-class></servlet>
                <servlet-mapping><servlet-name>w</servlet-name><url-pattern>/word</url-pattern></servlet-mapping>
                </web-app>""".formatted(word);
    }

    private static TestApp described(byte[] webXml) {
        return new TestApp().file("WEB-INF/web.xml", webXml).source("""
                public class Word extends HttpServlet {
                    protected void doGet(HttpServletRequest in, HttpServletResponse out) throws IOException {
                        out.getWriter().print(java.net.URLEncoder.encode(getServletContext().getInitParameter("word"), "UTF-8"));
                    }
                }""");
    }
}
