package dev.berth.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Published frameworks, unchanged. */
class FrameworksIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    /** The last row is a WAR whose pom does not mark the embedded Tomcat as provided. */
    @ParameterizedTest
    @CsvSource({
        "boot4, spring-boot-starter-webmvc:4.2.0, WEB-INF/lib-provided/",
        "boot3, spring-boot-starter-web:3.5.16, WEB-INF/lib-provided/",
        "bundled, spring-boot-starter-web:3.5.16, WEB-INF/lib/"
    })
    void aSpringBootWarServesRedeploysAndUnloads(String drop, String starter, String tomcatFolder) throws Exception {
        long unloadedBefore = berth.unloaded("shop.Shop");
        TestApp app = new TestApp();
        for (Path jar : Published.jars("org.springframework.boot:" + starter)) {
            String name = jar.getFileName().toString();
            String folder = name.contains("tomcat") ? tomcatFolder : "WEB-INF/lib/";
            app.file(folder + name, Files.readAllBytes(jar)).against(List.of(jar));
        }
        app.file("META-INF/MANIFEST.MF", """
                        Manifest-Version: 1.0
                        Main-Class: org.springframework.boot.loader.launch.WarLauncher
                        Start-Class: shop.Shop
                        """).source("""
                        package shop;
                        import org.springframework.web.bind.annotation.*;
                        @org.springframework.boot.autoconfigure.SpringBootApplication @RestController
                        public class Shop extends org.springframework.boot.web.servlet.support.SpringBootServletInitializer {
                            public record Item(String name) {}
                            @org.springframework.beans.factory.annotation.Value("${item}") String item;
                            @GetMapping("/") Item item() { return new Item(item); }
                        }""");

        for (String item : List.of("anchor", "buoy")) {
            berth.drop(drop, app.file("WEB-INF/classes/application.properties", "item=" + item));
            berth.awaitText("/" + drop + "/", "{\"name\":\"" + item + "\"}");
        }

        berth.awaitLog(drop + "#1 unloaded");
        berth.await(() -> assertThat(berth.unloaded("shop.Shop")).isEqualTo(unloadedBefore + 1));
    }

    @Test
    void jaxRsFindsItsApplicationAndResources() throws Exception {
        berth.drop(
                "rest",
                new TestApp()
                        .libs(Published.jars(
                                "org.glassfish.jersey.containers:jersey-container-servlet:4.0.2",
                                "org.glassfish.jersey.inject:jersey-hk2:4.0.2"))
                        .source("""
                        package app;
                        @jakarta.ws.rs.ApplicationPath("api")
                        public class Api extends jakarta.ws.rs.core.Application {
                            @jakarta.ws.rs.Path("boat") public static class Boats {
                                @jakarta.ws.rs.GET public String get() { return "sloop"; }
                            }
                        }"""));

        berth.awaitText("/rest/api/boat", "sloop");
    }

    @Test
    void facesAndServletsGetBeansFromTheBundledCdi() throws Exception {
        berth.drop(
                "faces",
                new TestApp()
                        .libs(Published.jars(
                                "org.glassfish:jakarta.faces:4.1.6",
                                "org.jboss.weld.servlet:weld-servlet-core:6.0.4.Final"))
                        .file("WEB-INF/beans.xml", "")
                        .file(
                                "WEB-INF/faces-config.xml",
                                "<faces-config xmlns='https://jakarta.ee/xml/ns/jakartaee' version='4.0'/>")
                        .file(
                                "page.xhtml",
                                "<html xmlns:h='jakarta.faces.html'><h:outputText value='#{word.text}'/></html>")
                        .source("""
                        package app;
                        @jakarta.inject.Named @jakarta.enterprise.context.RequestScoped
                        public class Word { public String getText() { return "ahoy"; } }""")
                        .source("""
                        package app;
                        @WebServlet("/injected")
                        public class Injected extends HttpServlet {
                            @jakarta.inject.Inject Word word;
                            protected void doGet(HttpServletRequest request, HttpServletResponse response)
                                    throws IOException {
                                response.getWriter().print(word.getText());
                            }
                        }"""));

        berth.awaitText("/faces/injected", "ahoy");
        assertThat(berth.text("/faces/page.xhtml")).contains("ahoy").doesNotContain("outputText");
    }

    @Test
    void anAppUsesItsOwnLoggingXmlParserAndJettyClient() throws Exception {
        berth.drop(
                "own",
                TestApp.version("1")
                        .libs(Published.jars(
                                "org.eclipse.jetty:jetty-client:11.0.26",
                                "org.slf4j:slf4j-jdk14:2.0.20",
                                "xerces:xercesImpl:2.12.2"))
                        .webXml("")
                        .file("page.jspx", "<p>${1 + 1}</p>")
                        .servlet("Ask", "/ask", """
                        var client = new org.eclipse.jetty.client.HttpClient();
                        client.start();
                        out.println(client.GET("http://127.0.0.1:" + request.getLocalPort() + "/own/version")
                                .getContentAsString());
                        client.stop();
                        out.println(org.eclipse.jetty.util.Jetty.VERSION);
                        out.println(org.slf4j.LoggerFactory.getLogger("a").getClass().getSimpleName());
                        out.println(javax.xml.parsers.SAXParserFactory.newInstance().getClass().getPackageName());"""));
        berth.awaitText("/own/version", "1");

        assertThat(berth.text("/own/ask").lines())
                .containsExactly("1", "11.0.26", "JDK14LoggerAdapter", "org.apache.xerces.jaxp");
        assertThat(berth.text("/own/page.jspx")).contains("<p>2</p>");
    }
}
