package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an app reads from a request, where Jetty by itself would differ from Tomcat or the specification. */
class RequestsIT {
    private static final String MULTIPART = "multipart/form-data; boundary=edge";
    private static final String UPLOAD = """
            package app;
            @WebServlet("/upload") @MultipartConfig(maxFileSize = 100, location = "in")
            public class Upload extends HttpServlet {
                protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
                    File folder = new File((File) getServletContext().getAttribute(ServletContext.TEMPDIR), "in");
                    try {
                        request.getPart("file").write("kept");
                        response.getWriter().print(new File(folder, "kept").length());
                    } catch (IllegalStateException e) {
                        response.getWriter().print("too large");
                    }
                }
            }""";
    private static final String REREAD = """
            package app;
            @WebServlet("/reread") @MultipartConfig
            public class Reread extends HttpServlet {
                protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
                    Part part = request.getPart("file");
                    File folder = (File) getServletContext().getAttribute(ServletContext.TEMPDIR);
                    PrintWriter out = response.getWriter();
                    for (int n = 0; n < 2; n++) {
                        try (InputStream in = part.getInputStream()) { out.print(in.readAllBytes().length + " "); }
                    }
                    File target = new File(folder, "reread");
                    java.nio.file.Files.writeString(target.toPath(), "old");
                    try (InputStream old = new FileInputStream(target)) {
                        part.write("reread");
                        request.getPart("file").write("copy");
                        request.getPart("file").delete();
                        out.print(new File(folder, "copy").length() + " ");
                        out.print(target.length() + " " + new String(old.readAllBytes()) + " " + request.getParameter("a"));
                    }
                }
            }""";
    private static final String ECHO = """
            package app;
            @WebServlet("/echo")
            public class Echo extends HttpServlet implements HttpUpgradeHandler {
                protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
                    request.upgrade(Echo.class);
                }
                public void init(WebConnection connection) {
                    try {
                        connection.getOutputStream().println("ready");
                        connection.getOutputStream().flush();
                        connection.getOutputStream().println("got " + new String(connection.getInputStream().readNBytes(3)));
                        connection.getOutputStream().flush();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            }""";
    private static final String COUNTING = """
            package app;
            public class Counting implements Filter {
                public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain) throws IOException, ServletException {
                    response.getWriter().print("filtered ");
                    chain.doFilter(request, response);
                }
            }""";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        TestApp app = new TestApp()
                .webXml("""
                        <filter><filter-name>f</filter-name><filter-class>app.Counting</filter-class></filter>
                        <filter-mapping><filter-name>f</filter-name><url-pattern>/twice</url-pattern><servlet-name>own</servlet-name></filter-mapping>
                        <filter-mapping><filter-name>f</filter-name><servlet-name>app.Renamed</servlet-name></filter-mapping>
                        <servlet><servlet-name>new</servlet-name><servlet-class>app.Renamed</servlet-class></servlet>
                        <servlet-mapping><servlet-name>new</servlet-name><url-pattern>/renamed</url-pattern></servlet-mapping>
                        <servlet><servlet-name>own</servlet-name><servlet-class>app.Twice</servlet-class></servlet>
                        <servlet-mapping><servlet-name>own</servlet-name><url-pattern>/twice</url-pattern></servlet-mapping>
                        <error-page><error-code>500</error-code><location>/error</location></error-page>
                        <login-config><auth-method>FORM</auth-method><form-login-config>
                        <form-login-page>/WEB-INF/login.txt</form-login-page><form-error-page>/WEB-INF/login.txt</form-error-page>
                        </form-login-config></login-config>""")
                .source(UPLOAD)
                .source(REREAD)
                .source(ECHO)
                .source(COUNTING)
                .file("WEB-INF/login.txt", "log in")
                .file("parts/part.txt", "part")
                .servlet("Renamed", "/renamed", "out.print(getServletName());")
                .servlet("Twice", "/twice", "out.print(getServletName());")
                .servlet("Cookies", "/cookies", """
                        for (Cookie each : request.getCookies()) out.print(each.getName() + "<" + each.getValue() + ">");""")
                .servlet("Session", "/session", "out.print(request.getSession().isNew());")
                .servlet("Form", "/form", """
                        if (request.getQueryString() != null) request.getInputStream();
                        out.print(request.getParameter("a") + " " + new String(request.getInputStream().readAllBytes()));""")
                .servlet("Facts", "/facts/*", """
                        out.print(request.getPathInfo() + " " + request.getRemoteAddr() + " " + request.getHeader("Accept-Encoding")
                                + " " + getServletContext().getServletContextName());""")
                .servlet("Async", "/async", "request.startAsync().setTimeout(0); throw new IOException(\"late\");")
                .servlet("Pass", "/pass", "request.getRequestDispatcher(\"/reread\").forward(request, response);")
                .servlet("Unprepared", "/unprepared", """
                        try { request.getParts(); } catch (Exception e) { out.print(e.getClass().getSimpleName()); }""")
                .servlet("Failed", "/error", "out.print(request.getAttribute(RequestDispatcher.ERROR_MESSAGE));")
                .servlet("Login", "/login", "request.authenticate(response);")
                .servlet(
                        "Outer", "/outer", "request.getRequestDispatcher(\"/parts/inner\").include(request, response);")
                .servlet(
                        "Inner",
                        "/parts/inner",
                        "request.getRequestDispatcher(\"part.txt\").include(request, response);");
        berth = new Berth(home).settings("proxies=127.0.0.1").drop("shop", app).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a="b"; c=d             | a<"b">c<d>
            a="b; c=d              | a<"b>c<d>
            a={"x":1,"y":2}; c=d   | c<d>
            a[0]=1; =2; e; c=d e   | e<>c<d e>
            """)
    void quotesBelongToACookieAndAMalformedOneHidesNoOther(String header, String cookies) {
        assertThat(RawHttp.get(berth, "/shop/cookies", "Cookie: " + header).getContent())
                .isEqualTo(cookies);
    }

    @Test
    void norDoesItHideTheSession() {
        String session = "JSESSIONID=" + berth.get("/shop/session").cookie("JSESSIONID");

        assertThat(RawHttp.get(berth, "/shop/session", "Cookie: a=\"b; " + session)
                        .getContent())
                .isEqualTo("false");
    }

    @ParameterizedTest
    @CsvSource({"POST, form, '1 '", "PUT, form, null a=1", "POST, form?stream, null a=1"})
    void onlyAPostWhoseBodyTheAppHasNotTakenIsAForm(String method, String path, String answer) {
        var request =
                berth.given().contentType("application/x-www-form-urlencoded").body("a=1");

        assertThat(request.request(method, "/shop/" + path).asString()).isEqualTo(answer);
    }

    @ParameterizedTest
    @CsvSource({"/shop/reread, 0", "/shop/reread, 32000", "/shop/reread, 33000", "/shop/pass, 2000", "/shop/pass, 33000"
    })
    void anUploadCanBeReadAndWrittenTwiceReplacesAFileWholeAndLeavesItWhenDeleted(String path, int size)
            throws Exception {
        assertThat(upload(path, size)).isEqualTo((size + " ").repeat(4) + "old field");
    }

    @ParameterizedTest
    @CsvSource({"100, 100", "101, too large"})
    void anUploadIsKeptInItsLocationOrThrowsAboveItsLimit(int size, String answer) throws Exception {
        assertThat(upload("/shop/upload", size)).isEqualTo(answer);
        assertThat(berth.given()
                        .multiPart("file", "a.bin", new byte[size])
                        .post("/shop/upload")
                        .asString())
                .as("with no Content-Length, and so through a file")
                .isEqualTo(answer);
    }

    @Test
    void aRefusedUploadLeavesItsConnectionUsable() throws IOException {
        String body = multipartBody(101);
        String request = "POST /shop/upload HTTP/1.1\r\nHost: localhost\r\nContent-Type: " + MULTIPART
                + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.port())) {
            socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
            HttpTester.Input answers = HttpTester.from(socket.getInputStream());
            for (int n = 0; n < 2; n++) {
                socket.getOutputStream().write(request.getBytes(UTF_8));

                assertThat(HttpTester.parseResponse(answers).getContent()).isEqualTo("too large");
            }
        }
    }

    @Test
    void partsNeedAMultipartRequestAndAServletThatIsConfiguredForOne() throws Exception {
        assertThat(berth.text("/shop/unprepared")).isEqualTo("ServletException");
        assertThat(upload("/shop/unprepared", 1)).isEqualTo("IllegalStateException");
    }

    private static String multipartBody(int size) {
        return """
                --edge\r
                Content-Disposition: form-data; name=a\r
                \r
                field\r
                --edge\r
                Content-Disposition: form-data; name=file; filename=a.bin\r
                \r
                %s\r
                --edge--\r
                """.formatted("x".repeat(size));
    }

    /** With a Content-Length, as browsers send it. REST-assured would leave that out. */
    private static String upload(String path, int size) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(berth.url(path)))
                .header("Content-Type", MULTIPART)
                .POST(BodyPublishers.ofString(multipartBody(size)))
                .build();
        return HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body();
    }

    @Test
    void anExceptionWhoseCausesFormACircleIsAnswered() throws IOException {
        berth.drop("bare", new TestApp().servlet("Circle", "/circle", """
                IOException first = new IOException("first");
                first.initCause(new IOException("second", first));
                throw first;""")).awaitLog("bare#1 serving");

        assertThat(RawHttp.get(berth, "/bare/circle").getStatus()).isEqualTo(500);
    }

    @Test
    void aPathMayHoldBracketsAndAnAddressHasNone() {
        assertThat(RawHttp.get(berth, "/shop/facts/[id]", "X-Forwarded-For: 2001:db8::1", "Accept-Encoding: GZIP")
                        .getContent())
                .isEqualTo("/[id] 2001:db8::1 GZIP null");
        assertThat(RawHttp.get(berth, "/shop/facts/[{id}]").getStatus()).isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource({
        "twice, filtered own",
        "renamed, filtered new",
        "async, java.io.IOException: late",
        "login, log in",
        "outer, part"
    })
    void dispatchesAndMappingsFollowTheSpecification(String path, String answer) {
        assertThat(berth.get("/shop/" + path).asString()).isEqualTo(answer);
    }

    @Test
    void anUpgradedConnectionReadsWhatFollowsThe101() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.port())) {
            socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
            String request =
                    "GET /shop/echo HTTP/1.1\r\nHost: localhost\r\nUpgrade: echo\r\nConnection: Upgrade\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            assertThat(lines.lines().anyMatch("ready"::equals)).isTrue();

            socket.getOutputStream().write("abc".getBytes(UTF_8));

            assertThat(lines.readLine()).isEqualTo("got abc");
        }
    }

    @Test
    void aFailedStartIsLoggedOnce() throws IOException {
        berth.drop("clash", new TestApp().servlet("One", "/same", "").servlet("Two", "/same", ""));

        berth.awaitLog("clash#1 refused", "clash#1 unloaded");
        assertThat(berth.log()).containsOnlyOnce("Multiple servlets map");
    }
}
