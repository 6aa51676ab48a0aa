package dev.berth.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each way in which an app can say that something is protected. No app here has a login, so a refusal is a 403. */
@Timeout(300)
class DeclaredProtectionIT {
    private static final String DENY = "<auth-constraint/>";
    private static final String CONFIDENTIAL =
            "<user-data-constraint><transport-guarantee>CONFIDENTIAL</transport-guarantee></user-data-constraint>";
    private static final String FILTER = """
            package app;
            @WebFilter({"/socket/closed", "/room/", "/old%20filter/*"})
            public class Deny extends GenericFilter {
                public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain) throws IOException {
                    ((HttpServletResponse) out).sendError(403);
                }
            }""";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        // Every file's real path then differs from the one that Berth was given.
        Path home = Files.createSymbolicLink(folder.resolve("link"), Files.createDirectory(folder.resolve("real")));
        berth = new Berth(home)
                .settings("proxies=127.0.0.1")
                .drop("declared", declared())
                .drop("coded", coded())
                .drop("files", files())
                .drop("prefixed", prefixed())
                .drop("secure", TestApp.version("1").webXml(constraint("/*", "", CONFIDENTIAL)))
                .appSettings("secure", "health-path=/version")
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static TestApp declared() {
        String omitted =
                "<http-method-omission>GET</http-method-omission><http-method-omission>POST</http-method-omission>";
        return new TestApp()
                .servlet("Any", "/", "out.print(request.getRequestURI() + \" \" + request.getServletPath());")
                .file("folder/index.html", "welcome")
                .file("room/index.html", "welcome")
                .source(FILTER)
                .source("package app; @jakarta.websocket.server.ServerEndpoint(\"/room/\") public class Room {}")
                .source("""
                        package app;
                        @jakarta.websocket.server.ServerEndpoint("/socket/{room}") public class Chat {}""")
                .webXml(constraint("/old%20style/*", "", DENY)
                        + constraint("/folder/", "", DENY)
                        + constraint("/two-methods", omitted, DENY)
                        + constraint("/both", "<http-method>GET</http-method>", "")
                        + constraint("/both", "<http-method-omission>PUT</http-method-omission>", DENY));
    }

    private static TestApp coded() {
        return new TestApp().source("""
                        package app;
                        public class Outer {
                            public static class Open extends HttpServlet {
                                protected void service(HttpServletRequest in, HttpServletResponse out) {}
                            }
                            @ServletSecurity(@HttpConstraint(rolesAllowed = "admin"))
                            public static class Closed extends Open {}
                            @WebServlet({"/nested", "/overruled"}) public static class Heir extends Closed {}
                            public static class Created extends Closed {}
                        }""").onStart("""
                        context.addServlet("class", Outer.Closed.class).addMapping("/by-class");
                        context.addServlet("name", "app.Outer$Closed").addMapping("/by-name");
                        context.addServlet("created", context.createServlet(Outer.Created.class)).addMapping("/created");
                        context.addServlet("own", new Outer.Closed()).addMapping("/own-instance");
                        var late = context.addServlet("late", new Outer.Open());
                        late.addMapping("/early");
                        late.setServletSecurity(new ServletSecurityElement(
                                new HttpConstraintElement(ServletSecurity.EmptyRoleSemantic.DENY)));
                        late.addMapping("/late");""").webXml(constraint("/overruled", "", ""));
    }

    private static TestApp files() {
        return new TestApp()
                .file("admin/s.txt", "secret")
                .file("admin/s.jsp", "secret")
                .file("admin/index.html", "secret")
                .file("jetty/open/index.html", "secret")
                .file("jetty/a.txt", "open")
                .lib(
                        "theme.jar",
                        new TestApp()
                                .file("META-INF/resources/theme/a%20b/50%.css", "theme")
                                .file("META-INF/resources/docs/index.html", "docs"))
                .onStart("""
                        Path root = Path.of(context.getRealPath("/"));
                        Files.createSymbolicLink(root.resolve("alias"), root.resolve("admin"));
                        Files.createSymbolicLink(root.resolve("source.txt"), root.resolve("admin/s.jsp"));""")
                .servlet("List", "/list", """
                        ServletContext context = getServletContext();
                        out.print(context.getResourcePaths("/x/..//theme") + " " + context.getResourcePaths("/theme/a%20b/")
                                + " " + context.getResource("/alias/s.txt") + " " + context.getResource("/admin/s.txt/"));""")
                .webXml(constraint("/admin/*", "", DENY) + constraint("/jetty/open/index.html", "", DENY) + """
                        <servlet><servlet-name>jetty</servlet-name>
                          <servlet-class>org.eclipse.jetty.ee11.servlet.ResourceServlet</servlet-class></servlet>
                        <servlet-mapping><servlet-name>jetty</servlet-name><url-pattern>/jetty/*</url-pattern></servlet-mapping>""");
    }

    private static TestApp prefixed() {
        return new TestApp()
                .file("index.html", "welcome")
                .source("package app; @jakarta.websocket.server.ServerEndpoint(\"/chat\") public class Chat {}")
                .source("""
                        package app;
                        @WebFilter(urlPatterns = "/*", asyncSupported = true)
                        public class Prefix extends GenericFilter {
                            public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
                                    throws IOException, ServletException {
                                chain.doFilter(new HttpServletRequestWrapper((HttpServletRequest) in) {
                                    public String getContextPath() { return "/public"; }
                                    public String getRequestURI() { return "/public" + getServletPath(); }
                                }, out);
                            }
                        }""");
    }

    private static String constraint(String pattern, String methods, String rule) {
        return "<security-constraint><web-resource-collection><url-pattern>%s</url-pattern>%s</web-resource-collection>%s</security-constraint>"
                .formatted(pattern, methods, rule);
    }

    @Test
    void anEncodedPatternGuardsBothOfItsReadings() {
        for (String path : List.of("old%20style", "old%2520style", "old%20filter", "old%2520filter")) {
            assertThat(status("GET", "/declared/" + path + "/a")).as(path).isEqualTo(403);
        }
        assertThat(status("GET", "/declared/old/a")).isEqualTo(200);
    }

    @Test
    void aConstraintOnAFoldersOwnUrlGuardsItsWelcomeFile() {
        assertThat(status("GET", "/declared/folder/")).isEqualTo(403);
    }

    @Test
    void allConstraintsThatCoverAMethodAreCombined() {
        assertThat(status("GET", "/declared/two-methods")).isEqualTo(200);
        assertThat(status("POST", "/declared/two-methods")).isEqualTo(200);
        assertThat(status("DELETE", "/declared/two-methods")).isEqualTo(403);
        assertThat(status("GET", "/declared/both")).isEqualTo(403);
        assertThat(status("PUT", "/declared/both")).isEqualTo(200);
    }

    @Test
    void servletSecurityAppliesHoweverTheServletIsDeclared() {
        for (String path : List.of("nested", "by-class", "by-name", "created", "early", "late")) {
            assertThat(status("GET", "/coded/" + path)).as(path).isEqualTo(403);
        }
        assertThat(status("GET", "/coded/overruled")).isEqualTo(200);
        assertThat(status("GET", "/coded/own-instance")).isEqualTo(200);
    }

    @Test
    void aFilterGuardsAWebSocketHandshake() {
        assertThat(handshake("/declared/socket/closed")).isEqualTo(403);
        assertThat(handshake("/declared/room/")).isEqualTo(403);
        assertThat(handshake("/declared/socket/open")).isEqualTo(101);
    }

    @Test
    void aFilterThatRewritesTheContextPathHidesNoFileOrEndpoint() {
        assertThat(berth.text("/prefixed/")).isEqualTo("welcome");
        assertThat(berth.text("/prefixed/index.html")).isEqualTo("welcome");
        assertThat(handshake("/prefixed/chat")).isEqualTo(101);
    }

    @Test
    void aConfidentialAppPassesItsHealthPathAndTrustsOnlyTheConnectionOrAProxy() {
        assertThat(berth.log()).contains("secure#1 serving");
        assertThat(status("GET", "/secure/version")).isEqualTo(403);
        for (String target : List.of("https://localhost/secure/version", "HTTPS://localhost//secure/./version")) {
            assertThat(status("GET", target)).as(target).isEqualTo(403);
            assertThat(RawHttp.get(berth, target, "X-Forwarded-For: 127.0.0.2").getStatus())
                    .as(target)
                    .isEqualTo(403);
        }
        assertThat(RawHttp.get(berth, "/secure/version", "X-Forwarded-Proto: https")
                        .getContent())
                .isEqualTo("1");
    }

    @Test
    void theRequestUriBeginsWithTheContextPathAndHasNoDotSegments() {
        for (String path : List.of("/%64eclared/a/%62;v", "/declared;v/a/%62;v", "/x/..//declared/./a/x/../%62;v")) {
            assertThat(RawHttp.get(berth, path).getContent()).as(path).isEqualTo("/declared/a/%62;v /a/b");
        }
        assertThat(status("GET", "/declared//a#b")).isEqualTo(400);
        assertThat(RawHttp.get(berth, "/declared/%2e%2e/a").getContent()).contains("dot segment");
    }

    @Test
    void aFileIsFoundOnlyByItsOwnName() {
        for (String path :
                List.of("alias/", "alias/s.txt", "alias/s.jsp", "source.txt", "jetty/a.txt/", "jetty-dir.css")) {
            assertThat(status("GET", "/files/" + path)).as(path).isEqualTo(404);
        }
        assertThat(berth.text("/files/theme/a%2520b/50%25.css")).isEqualTo("theme");
        assertThat(berth.text("/files/docs/")).isEqualTo("docs");
        assertThat(berth.text("/files/list")).isEqualTo("[/theme/a%20b/] [/theme/a%20b/50%.css] null null");
    }

    @Test
    void jettysResourceServletStaysWithinTheGuards() {
        assertThat(berth.text("/files/jetty/a.txt")).isEqualTo("open");
        assertThat(status("GET", "/files/jetty/WEB-INF/web.xml")).isEqualTo(404);
        assertThat(status("GET", "/files/jetty/admin/s.txt")).isEqualTo(404);
        assertThat(berth.get("/files/jetty/open/").header("Location")).endsWith("/files/jetty/open/index.html");
    }

    private static int handshake(String target) {
        String[] upgrade = {
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
        };
        return RawHttp.get(berth, target, upgrade).getStatus();
    }

    private static int status(String method, String target) {
        return RawHttp.send(berth, method, target).getStatus();
    }
}
