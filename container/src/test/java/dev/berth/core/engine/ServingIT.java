package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import io.restassured.config.EncoderConfig;
import io.restassured.config.RestAssuredConfig;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an app may expect of a request. No test redeploys, so all share the ones that Berth starts with. */
class ServingIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home)
                .drop("plain", plain())
                .dropDirectory(
                        "my café",
                        new TestApp()
                                .file("index.html", "open")
                                .file("日本/index.html", "open")
                                .servlet("Go", "/go", """
                                request.getSession();
                                request.getRequestDispatcher("/where?a=b").forward(request, response);""")
                                .servlet("Where", "/where", """
                                out.print(request.getContextPath() + " " + request.getRequestURI() + " "
                                        + request.getParameter("a") + " ");
                                request.getRequestDispatcher("index.html").include(request, response);"""))
                .drop("declared", declared())
                .drop("tuned", plain())
                .appSettings("tuned", "default-encoding=iso-8859-1", "relative-redirects=true")
                .drop("front", front())
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static TestApp plain() {
        return new TestApp()
                .file("index.html", "home")
                .file("files/a.css", "a {}")
                .file("WEB-INF/secret.txt", "secret")
                .file("WEB-INF/index.html", "secret")
                .file("META-INF/secret.txt", "secret")
                .file("page.jsp", "secret")
                .file("100%.txt", "all")
                .servlet("Away", "/files/away", "response.sendRedirect(request.getParameter(\"to\"));")
                .source("""
                        package app;
                        @WebServlet("/html")
                        public class Html extends HttpServlet {
                            protected void doGet(HttpServletRequest request, HttpServletResponse response)
                                    throws IOException {
                                response.setContentType("text/html");
                                response.getWriter().print("\\u00e9");
                            }
                        }""")
                .lib("theme.jar", new TestApp().file("META-INF/resources/theme/b.css", "b {}"))
                .servlet("Fail", "/fail", "throw new IllegalStateException(\"the password\");")
                .servlet("Count", "/count", """
                        HttpSession session = request.getSession();
                        Integer count = (Integer) session.getAttribute("n");
                        session.setAttribute("n", count == null ? 1 : count + 1);
                        out.print(session.getAttribute("n") + " for " + session.getMaxInactiveInterval());""")
                .servlet("Later", "/later", """
                        AsyncContext async = request.startAsync();
                        async.start(() -> {
                            out.print(Thread.currentThread().getContextClassLoader().getName());
                            async.complete();
                        });""")
                .servlet("Context", "/context", """
                        ServletContext context = getServletContext();
                        context.log("asked");
                        Files.writeString(Path.of(context.getRealPath("/upload.txt")), "uploaded");
                        out.print(Arrays.asList(context.getRealPath("/../x"), context.getResourcePaths("/none/"),
                                context.getContext("/declared"), context.getContext("/plain") == context));""")
                .servlet("Write", "/write", """
                        Path file = Path.of(getServletContext().getRealPath("/note.txt"));
                        String text = request.getParameter("text");
                        if (text == null) {
                            Files.delete(file);
                        } else {
                            // An old time, since only a file that has settled is kept in memory.
                            Files.writeString(file, text).toFile().setLastModified(1000L * text.charAt(0));
                        }""")
                .source("""
                        package app;
                        @WebFilter("/files/*")
                        public class Varies extends GenericFilter {
                            public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
                                    throws IOException, ServletException {
                                ((HttpServletResponse) out).setHeader("Vary", "Origin");
                                chain.doFilter(in, out);
                            }
                        }""")
                .source("""
                        package app;
                        @WebServlet("/shy")
                        public class Shy extends HttpServlet {
                            static final AtomicInteger TRIES = new AtomicInteger();
                            public void init() throws ServletException {
                                if (TRIES.incrementAndGet() == 1) throw new ServletException("not yet");
                            }
                            public void service(ServletRequest in, ServletResponse out) throws IOException {
                                out.getWriter().print(TRIES);
                            }
                        }""")
                .servlet("Pass", "/pass", """
                        response.reset();
                        request.getRequestDispatcher("/upload").forward(request, response);""")
                .servlet("Form", "/form", """
                        request.setCharacterEncoding("ISO-8859-1");
                        out.print((int) request.getParameter("a").charAt(0));""")
                .source("""
                        package app;
                        @WebServlet("/upload") @MultipartConfig
                        public class Upload extends HttpServlet {
                            protected void doPost(HttpServletRequest request, HttpServletResponse response)
                                    throws IOException, ServletException {
                                request.getPart("file").getInputStream().transferTo(response.getOutputStream());
                            }
                        }""");
    }

    private static TestApp declared() {
        return new TestApp()
                .file("oops.html", "oops")
                .file("static/a.txt", "static")
                .file("tagged/index.html", "tagged")
                .servlet("Fail", "/fail", "throw new IllegalStateException();")
                .servlet("Read", "/read", "out.print((int) request.getReader().read());")
                .webXml("""
                        <request-character-encoding>UTF-8</request-character-encoding>
                        <servlet><servlet-name>default</servlet-name>
                          <servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class>
                          <init-param><param-name>etags</param-name><param-value>true</param-value></init-param>
                        </servlet>
                        <servlet-mapping><servlet-name>default</servlet-name>
                          <url-pattern>/static/*</url-pattern></servlet-mapping>
                        <error-page><exception-type>java.lang.IllegalStateException</exception-type>
                          <location>/oops.html</location></error-page>""");
    }

    private static TestApp front() {
        return new TestApp()
                .file("page.do", "")
                .file("closed/page.do", "")
                .servlet("Front", "/", "out.print(\"front\");")
                .servlet("Action", "*.do", "out.print(request.getRequestURI() + \" \" + request.getServletPath());")
                .servlet("Again", "*.again", """
                        if (request.getDispatcherType() == DispatcherType.ASYNC) {
                            out.print(request.getServletPath());
                            return;
                        }
                        String prefix = request.getParameter("prefix");
                        request.startAsync(new HttpServletRequestWrapper(request) {
                            public String getContextPath() { return prefix; }
                            public String getRequestURI() {
                                return getParameter("uri") == null ? super.getRequestURI() : prefix + "/async/";
                            }
                        }, response).dispatch();""")
                .file("async/page.again", "")
                .servlet("Start", "/virtual/start", "out.print(\"start\");")
                .webXml("""
                        <welcome-file-list><welcome-file>start</welcome-file><welcome-file>page.do</welcome-file>
                        <welcome-file>page.again</welcome-file></welcome-file-list>
                        <security-constraint>
                          <web-resource-collection><url-pattern>/closed/page.do</url-pattern></web-resource-collection>
                          <auth-constraint/>
                        </security-constraint>""");
    }

    @Test
    void staticFilesComeFromTheRootAndFromJars() {
        assertThat(berth.text("/plain/")).isEqualTo("home");
        assertThat(berth.get("/plain/files/a.css").contentType()).startsWith("text/css");
        assertThat(berth.text("/plain/theme/b.css")).isEqualTo("b {}");
        assertThat(berth.text("/declared/static/a.txt")).isEqualTo("static");
    }

    @Test
    void aFileThatTheAppChangesOrDeletesIsNeverServedStale() {
        for (String text : List.of("first", "later")) {
            berth.text("/plain/write?text=" + text);
            assertThat(berth.text("/plain/note.txt")).isEqualTo(text);
            assertThat(berth.given()
                            .header("Range", "bytes=1-2")
                            .get("/plain/note.txt")
                            .asString())
                    .isEqualTo(text.substring(1, 3));
            assertThat(berth.text("/plain/note.txt")).isEqualTo(text);
        }
        berth.text("/plain/write");
        assertThat(berth.get("/plain/note.txt").statusCode()).isEqualTo(404);
    }

    @Test
    void notModifiedKeepsTheHeadersThatAFilterHasSet() {
        String time = berth.get("/plain/files/a.css").header("Last-Modified");

        Response same = berth.given().header("If-Modified-Since", time).get("/plain/files/a.css");
        Response newer = berth.given()
                .header("If-Modified-Since", "Thu, 01 Jan 1998 00:00:00 GMT")
                .get("/plain/files/a.css");

        assertThat(same.statusCode() + " " + same.header("Vary")).isEqualTo("304 Origin");
        assertThat(newer.asString()).isEqualTo("a {}");
    }

    /** A proxy that speaks HTTP/1.0, as nginx does by default, closes every connection. */
    @Test
    void aWrappedRequestWorksOnAConnectionThatCloses() {
        String tag = berth.get("/declared/tagged/").header("ETag");

        assertThat(RawHttp.get(berth, "/declared/tagged/", "If-None-Match: " + tag, "Connection: close")
                        .getStatus())
                .isEqualTo(304);
        assertThat(berth.given()
                        .header("Connection", "close")
                        .multiPart("file", "a.txt", "cargo".getBytes(UTF_8))
                        .post("/plain/pass")
                        .asString())
                .isEqualTo("cargo");
    }

    @Test
    void aLazyServletWhoseInitFailedIsTriedAgain() {
        assertThat(berth.get("/plain/shy").statusCode()).isEqualTo(500);
        assertThat(berth.text("/plain/shy")).isEqualTo("2");
        assertThat(berth.text("/plain/shy")).isEqualTo("2");
    }

    @Test
    void anAppsNameMayHaveSpacesAndAccents() {
        assertThat(berth.text("/my%20caf%C3%A9/")).isEqualTo("open");
        assertThat(berth.get("/my%20caf%C3%A9?a=b").header("Location")).endsWith("/my%20caf%C3%A9/?a=b");
        assertThat(berth.get("/my%20caf%C3%A9/%E6%97%A5%E6%9C%AC").header("Location"))
                .endsWith("/my%20caf%C3%A9/%E6%97%A5%E6%9C%AC/");
        Response forwarded = berth.get("/my%20caf%C3%A9/go");
        assertThat(forwarded.asString()).isEqualTo("/my%20caf%C3%A9 /my%20caf%C3%A9/where b open");
        assertThat(forwarded.header("Set-Cookie")).contains("Path=/my%20caf%C3%A9;");
    }

    @Test
    void nothingPrivateCanBeFetchedAndNoFolderIsListed() {
        for (String path : List.of(
                "WEB-INF/secret.txt",
                "META-INF/secret.txt",
                "web-inf/secret.txt",
                "files/../WEB-INF/secret.txt",
                "WEB-INF;a/secret.txt",
                "%57EB-INF/secret.txt",
                "WEB-INF/",
                "/WEB-INF/secret.txt",
                ";a/WEB-INF/secret.txt",
                "WEB-INF%2Fsecret.txt",
                "%2557EB-INF/secret.txt",
                "page.jsp/",
                "page.jsp%20",
                "page.js%2570",
                "files/",
                "theme/")) {
            Response response = berth.get("/plain/" + path);
            assertThat(response.statusCode()).as(path).isBetween(301, 404);
            assertThat(response.asString()).doesNotContain("a.css", "b.css").isNotEqualTo("secret");
        }
        assertThat(berth.get("/declared/static/").statusCode()).isEqualTo(404);
        assertThat(berth.given().request("TRACE", "/plain/count").statusCode()).isEqualTo(405);
    }

    @Test
    void errorsShowNoExceptionAndNoServerButTheLogHasTheCause() {
        for (String type : List.of("text/html", "text/plain", "application/json")) {
            for (String path : List.of("/plain/fail", "/plain/none", "/none", "/plain/%2e%2e/x")) {
                Response response = berth.given().header("Accept", type).get(path);
                assertThat(response.asString() + response.headers())
                        .contains(String.valueOf(response.statusCode()))
                        .doesNotContainIgnoringCase("password", "Exception", "jetty", "app.Fail");
            }
        }
        berth.awaitLog("IllegalStateException: the password");
    }

    @Test
    void theAppsErrorPageAnswersForEveryMethod() {
        for (String method : List.of("GET", "POST", "PUT", "DELETE")) {
            Response response = berth.given().request(method, "/declared/fail");
            assertThat(response.statusCode() + " " + response.asString()).isEqualTo("500 oops");
        }
    }

    @Test
    void sessionsAsyncAndMultipartWork() {
        String session = berth.get("/plain/count").cookie("JSESSIONID");

        assertThat(berth.given()
                        .cookie("JSESSIONID", session)
                        .get("/plain/count")
                        .asString())
                .isEqualTo("2 for 1800");
        assertThat(berth.text("/plain/later")).isEqualTo("plain#1");
        assertThat(berth.given()
                        .multiPart("file", "a.txt", "cargo".getBytes(UTF_8))
                        .post("/plain/upload")
                        .asString())
                .isEqualTo("cargo");
    }

    @Test
    void theServletContextFollowsTheSpecification() {
        assertThat(berth.text("/plain/context")).isEqualTo("[null, null, null, true]");
        assertThat(berth.text("/plain/upload.txt")).isEqualTo("uploaded");
        berth.awaitLog("plain#1 says: asked");
    }

    @Test
    void aBodyIsReadInTheEncodingThatTheAppChose() {
        var noCharset = RestAssuredConfig.config()
                .encoderConfig(
                        EncoderConfig.encoderConfig().appendDefaultContentCharsetToContentTypeIfUndefined(false));

        assertThat(berth.given()
                        .config(noCharset)
                        .contentType("application/x-www-form-urlencoded")
                        .body("a=%E9")
                        .post("/plain/form")
                        .asString())
                .isEqualTo("233");
        assertThat(berth.given()
                        .config(noCharset)
                        .contentType("application/octet-stream")
                        .body("é".getBytes(UTF_8))
                        .post("/declared/read")
                        .asString())
                .isEqualTo("233");
    }

    @Test
    void htmlIsUtf8AndARedirectAbsoluteUnlessTheAppsSettingsSayOtherwise() {
        assertThat(berth.get("/plain/html").contentType()).isEqualToIgnoringCase("text/html;charset=utf-8");
        assertThat(berth.get("/plain/html").asByteArray()).isEqualTo("é".getBytes(UTF_8));
        assertThat(berth.get("/tuned/html").asByteArray()).containsExactly(0xe9);
        assertThat(berth.get("/plain/files/away?to=a.css").header("Location"))
                .isEqualTo(berth.url("/plain/files/a.css"));
        assertThat(berth.get("/tuned/files/away?to=a.css").header("Location")).isEqualTo("/tuned/files/a.css");
    }

    @Test
    void aRedirectThroughAProxyKeepsTheBrowsersScheme() {
        Response response = berth.given().header("X-Forwarded-Proto", "https").get("/plain/files/away?to=/b");

        assertThat(response.header("Location")).isEqualTo("/b");
    }

    @Test
    void pathsAreMadeCanonicalAsTheSpecificationSays() {
        assertThat(berth.text("/plain/100%25.txt")).isEqualTo("all");
        assertThat(berth.text("/plain//files//a.css")).isEqualTo("a {}");
        assertThat(berth.get("/plain/files%2Fa.css").statusCode()).isEqualTo(400);
        assertThat(berth.get("/plain/files/away?to=/a%252Fb").header("Location"))
                .endsWith("/a%2Fb");
    }

    @Test
    void anAsyncRequestReturnsToItsWelcomeFileWhateverAWrapperSaysOfTheContextPath() {
        for (String prefix : List.of("/front", "", "/proxy/front", "/front/public")) {
            assertThat(berth.text("/front/async/?prefix=" + prefix)).isEqualTo("/async/page.again");
            assertThat(berth.text("/front/async/?uri=1&prefix=" + prefix)).isEqualTo("/async/page.again");
        }
    }

    @Test
    void aWelcomeFileIsMappedAndGuardedLikeARequestForIt() {
        assertThat(berth.text("/front/")).isEqualTo("/front/ /page.do");
        assertThat(berth.text("/front/virtual/")).isEqualTo("start");
        assertThat(berth.text("/front/other")).isEqualTo("front");
        assertThat(berth.get("/front/closed/").statusCode()).isEqualTo(403);
    }
}
