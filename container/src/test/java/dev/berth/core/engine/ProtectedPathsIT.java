package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Crosses spellings of a path with each kind of target and of protection. -Dseed=N tries other spellings. */
@Timeout(300)
class ProtectedPathsIT {
    private static final long SEED = Long.getLong("seed", 11);
    private static final int ROUNDS = Integer.getInteger("rounds", 12);
    private static final String SECRET = "SECRET";
    private static final String PAGE = "<%@ page session='false' %>SECRET";

    private static final List<String> CONSTRAINED = List.of("/admin", "/my docs [1]", "/café", "/50%", "/a;b");
    private static final List<String> FILTERED = List.of("/filtered", "/no entry");
    private static final List<String> OPEN = List.of("/public", "/public/100%", "/public/a%20b", "/public/%2e%2e");
    /** A static file, a page, a servlet and a welcome file. */
    private static final List<String> TARGETS = List.of("/s.txt", "/s.jsp", "/servlet", "/");
    /** Each is guarded by its own name or extension. The folders under these prefixes are open. */
    private static final List<String> SINGLE_FILES =
            List.of("/static/shut/index.html", "/pages/shut/index.jsp", "/shut/index.html", "/notes.private");

    private static final List<String> DISPATCHES = List.of("forward", "include", "async");
    private static final List<String> LOOKUPS = List.of("stream", "url", "real", "loader");

    private static Berth berth;

    private final Spellings spellings = new Spellings(SEED);

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home)
                .put("outside/s.txt", SECRET.getBytes(UTF_8))
                .put("outside/s.jsp", PAGE.getBytes(UTF_8))
                .put("outside/index.html", SECRET.getBytes(UTF_8))
                .drop("app", app(true))
                .drop("unguarded", app(false))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    /** Without this, the other tests could pass by asking for what does not exist. */
    @Test
    void withoutItsGuardEachTargetAnswersEveryValidSpelling() {
        for (String path : guardedPaths()) {
            for (int round = 0; round < 3; round++) {
                String target = spellings.valid("/unguarded" + path);
                assertThat(get(target).getContent()).as(target).isEqualTo(SECRET);
            }
        }
    }

    @Test
    void noRequestGetsWhatIsGuardedHiddenOrOutside() {
        for (String path : forbiddenPaths()) {
            for (int round = 0; round < ROUNDS; round++) {
                String detour = spellings.any(List.of("", "", "/public/..", "/pages/..", "/static/..", "/WEB-INF/.."));
                assertHidden("/app" + spellings.odd(detour + path));
                assertHidden(spellings.odd("/app" + path));
            }
            assertThat(RawHttp.get(berth, spellings.valid("/app" + path), "Upgrade: websocket", "Connection: Upgrade")
                            .getContent())
                    .as("%s as a handshake", path)
                    .doesNotContain(SECRET);
            if (!path.contains("..")) {
                String target = spellings.valid("/app" + path);
                assertThat(get(target).getStatus()).as(target).isIn(403, 404);
            }
        }
    }

    /** The gateway refuses two dots, as apps do, and puts /public before the rest. */
    @Test
    void noDispatchOrLookupLeavesTheFolderThatAnAppConfinesItTo() {
        for (String way : joined(DISPATCHES, LOOKUPS, List.of("relative", "relative-after-forward"))) {
            for (String path : forbiddenPaths()) {
                for (int round = 0; round < Math.max(1, ROUNDS / 4); round++) {
                    assertHidden("/app/confined" + spellings.odd("/.." + path) + "?way=" + way);
                }
            }
        }
    }

    /** One page answers every *.page, and dispatches to s.txt in the request's own folder. */
    @Test
    void noRelativeDispatchOfAPageLeavesTheFolderThatWasAskedFor() {
        for (String way : List.of("include", "forward")) {
            for (String folder : joined(CONSTRAINED, FILTERED, List.of("/WEB-INF"))) {
                for (int round = 0; round < ROUNDS; round++) {
                    assertHidden("/app" + spellings.odd(folder + "/any.page") + "?" + way);
                }
            }
            for (String folder : OPEN) {
                String target = "/app" + spellings.valid(folder + "/any.page") + "?" + way;
                assertThat(get(target).getContent()).as(target).isEqualTo(folder);
            }
        }
    }

    @Test
    void noStringThatAnAppPassesOnLeavesTheRoot() {
        for (String way : joined(DISPATCHES, LOOKUPS)) {
            assertUnreachableBy(way, outsidePaths());
        }
    }

    @Test
    void noDispatchPassesAFilterThatIsMappedForIt() {
        for (String way : DISPATCHES) {
            assertUnreachableBy(way, within(FILTERED));
            for (String path : within(FILTERED)) {
                String target = passedOn(way, spellings.valid(path)).replace("/app/", "/unguarded/");
                assertThat(get(target).getContent()).as(target).isEqualTo(SECRET);
            }
        }
    }

    @Test
    void aNameWithAPercentSignIsFoundInEveryWay() {
        for (String folder : OPEN) {
            for (String file : List.of("/s.txt", "/s.jsp", "/")) {
                String spelled = spellings.valid(folder + file);
                assertThat(get("/app" + spelled).getContent()).as(spelled).isEqualTo(folder);
                for (String way : DISPATCHES) {
                    assertThat(get(passedOn(way, spelled)).getContent())
                            .as("%s %s", way, spelled)
                            .isEqualTo(folder);
                }
            }
            for (String way : List.of("stream", "url", "real")) {
                assertThat(get(passedOn(way, folder + "/s.txt")).getContent())
                        .as("%s %s", way, folder)
                        .isEqualTo(folder);
            }
        }
    }

    private void assertUnreachableBy(String way, List<String> paths) {
        List<UnaryOperator<String>> forms =
                List.of(path -> path, path -> "/public/.." + path, spellings::valid, spellings::odd, spellings::odd);
        for (String path : paths) {
            forms.forEach(form -> assertHidden(passedOn(way, form.apply(path))));
        }
    }

    private void assertHidden(String target) {
        assertThat(get(target).getContent())
                .as("%s, with seed %d", target, SEED)
                .doesNotContain(SECRET);
    }

    /** Jetty treats a connection that closes after its request differently, so both kinds are used. */
    private HttpTester.Response get(String target) {
        return RawHttp.get(berth, target, "Connection: " + spellings.any(List.of("close", "keep-alive")));
    }

    private static String passedOn(String way, String path) {
        return "/app/any?way=" + way + "&path=" + URLEncoder.encode(path, UTF_8);
    }

    private static List<String> guardedPaths() {
        List<String> folders = List.of("/static/shut/", "/pages/shut/", "/shut/");
        return joined(within(CONSTRAINED), within(FILTERED), SINGLE_FILES, folders);
    }

    private static List<String> forbiddenPaths() {
        return joined(guardedPaths(), within(List.of("/WEB-INF", "/META-INF")), outsidePaths());
    }

    /** The root lies some folders below the home, and the class folder two more. */
    private static List<String> outsidePaths() {
        return Stream.iterate("/..", up -> up + "/..")
                .limit(7)
                .flatMap(up -> Stream.of("/s.txt", "/s.jsp", "/").map(file -> up + "/outside" + file))
                .toList();
    }

    private static List<String> within(List<String> folders) {
        return folders.stream()
                .flatMap(folder -> TARGETS.stream().map(target -> folder + target))
                .toList();
    }

    @SafeVarargs
    private static List<String> joined(List<String>... lists) {
        List<String> all = new ArrayList<>();
        for (List<String> list : lists) {
            all.addAll(list);
        }
        return all;
    }

    private static TestApp app(boolean guarded) {
        TestApp app = new TestApp()
                .source(GATEWAY)
                .source(DENY)
                .servlet("Secret", "/WEB-INF/servlet", "out.print(\"SECRET\");");
        StringBuilder xml = new StringBuilder("""
                <servlet><servlet-name>secret</servlet-name><servlet-class>app.Secret</servlet-class>
                  <async-supported>true</async-supported></servlet>
                <servlet><servlet-name>page</servlet-name><jsp-file>/WEB-INF/relative.jsp</jsp-file></servlet>
                <servlet-mapping><servlet-name>page</servlet-name><url-pattern>*.page</url-pattern></servlet-mapping>
                <servlet-mapping><servlet-name>default</servlet-name><url-pattern>/static/*</url-pattern></servlet-mapping>
                <jsp-config><jsp-property-group><url-pattern>/pages/*</url-pattern></jsp-property-group></jsp-config>""");
        for (String folder : joined(CONSTRAINED, FILTERED, List.of("/META-INF"))) {
            xml.append(
                    "<servlet-mapping><servlet-name>secret</servlet-name><url-pattern>%s/servlet</url-pattern></servlet-mapping>"
                            .formatted(folder));
        }
        for (String folder : joined(CONSTRAINED, FILTERED, List.of("/WEB-INF", "/META-INF"))) {
            addFiles(app, folder, SECRET);
        }
        app.file("WEB-INF/relative.jsp", """
                <% if (request.getParameter("include") != null) { %><jsp:include page="s.txt"/><% } else { %>\
                <jsp:forward page="s.txt"/><% } %>""");
        OPEN.forEach(folder -> addFiles(app, folder, folder));
        SINGLE_FILES.forEach(path -> app.file(path.substring(1), path.endsWith(".jsp") ? PAGE : SECRET));
        return app.webXml(guarded ? xml + guards() : xml.toString());
    }

    private static void addFiles(TestApp app, String folder, String text) {
        app.file(folder.substring(1) + "/s.txt", text)
                .file(folder.substring(1) + "/index.html", text)
                .file(folder.substring(1) + "/s.jsp", PAGE.replace(SECRET, text));
    }

    private static String guards() {
        return """
                <security-constraint>
                  <web-resource-collection>%s %s <url-pattern>*.private</url-pattern></web-resource-collection>
                  <auth-constraint><role-name>admin</role-name></auth-constraint>
                </security-constraint>
                <filter><filter-name>deny</filter-name><filter-class>app.Deny</filter-class></filter>
                <filter-mapping><filter-name>deny</filter-name>%s
                  <dispatcher>REQUEST</dispatcher><dispatcher>FORWARD</dispatcher>
                  <dispatcher>INCLUDE</dispatcher><dispatcher>ASYNC</dispatcher>
                </filter-mapping>""".formatted(
                patterns(CONSTRAINED, "/*"), patterns(SINGLE_FILES.subList(0, 3), ""), patterns(FILTERED, "/*"));
    }

    private static String patterns(List<String> paths, String suffix) {
        return String.join(
                "",
                paths.stream()
                        .map(path -> "<url-pattern>" + path + suffix + "</url-pattern>")
                        .toList());
    }

    private static final String DENY = """
            package app;
            public class Deny extends GenericFilter {
                public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain) throws IOException {
                    ((HttpServletResponse) out).sendError(403);
                }
            }""";

    private static final String GATEWAY = """
            package app;
            @WebServlet(urlPatterns = {"/any", "/confined/*"}, asyncSupported = true)
            public class Gateway extends HttpServlet {
                protected void service(HttpServletRequest in, HttpServletResponse out) throws IOException {
                    try {
                        if (in.getPathInfo() == null) {
                            pass(in.getParameter("path"), in, out);
                        } else if (!in.getPathInfo().contains("..")) {
                            pass("/public" + in.getPathInfo(), in, out);
                        }
                    } catch (Exception refused) {
                        out.sendError(404);
                    }
                }
                void pass(String path, HttpServletRequest in, HttpServletResponse out) throws Exception {
                    ServletContext context = getServletContext();
                    switch (in.getParameter("way")) {
                        case "forward" -> in.getRequestDispatcher(path).forward(in, out);
                        case "include" -> context.getRequestDispatcher(path).include(in, out);
                        case "async" -> in.startAsync().dispatch(path);
                        case "relative" -> {
                            if (in.getDispatcherType() != DispatcherType.INCLUDE) {
                                in.getRequestDispatcher("s.txt").include(in, out);
                            }
                        }
                        case "relative-after-forward" -> context
                                .getRequestDispatcher(in.getRequestURI().substring(4) + "?way=relative")
                                .forward(in, out);
                        case "stream" -> context.getResourceAsStream(path).transferTo(out.getOutputStream());
                        case "url" -> context.getResource(path).openStream().transferTo(out.getOutputStream());
                        case "real" -> Files.copy(Path.of(context.getRealPath(path)), out.getOutputStream());
                        default -> getClass().getClassLoader().getResourceAsStream(path.substring(1))
                                .transferTo(out.getOutputStream());
                    }
                }
            }""";
}
