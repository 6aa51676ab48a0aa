package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a start finds in an app, and how it names the app's mistakes. */
class StartIT {
    private static final String INITIALIZERS = "META-INF/services/jakarta.servlet.ServletContainerInitializer";
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home)
                .settings("log-classes=true")
                .lib("driver.jar", driver("common"))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    /** Answers, at /seen, what has added itself to the attribute of that name. */
    private static TestApp seen() {
        return new TestApp().servlet("Seen", "/seen", "out.print(getServletContext().getAttribute(\"seen\"));");
    }

    /** A named fragment with an initializer, which sees the types that it handles as types. */
    private static TestApp plugin(String name, String handles, String expression) {
        return new TestApp()
                .file("META-INF/web-fragment.xml", "<web-fragment><name>" + name + "</name></web-fragment>")
                .file(INITIALIZERS, "# A comment\n" + name + ".Init\n")
                .source("""
                        package %s;
                        %s public class Init implements ServletContainerInitializer {
                            public void onStartup(Set<Class<?>> types, ServletContext context) {
                                context.setAttribute("seen", Objects.toString(context.getAttribute("seen"), "") + %s);
                            }
                        }""".formatted(name, handles, expression));
    }

    private static TestApp driver(String name) {
        return new TestApp()
                .file("META-INF/services/java.sql.Driver", name + ".Own")
                .source("""
                package %s;
                import java.sql.*;
                public class Own implements Driver {
                    static { try { DriverManager.registerDriver(new Own()); } catch (SQLException e) { } }
                    public boolean acceptsURL(String url) { return url.equals("jdbc:%s"); }
                    public Connection connect(String url, Properties info) { return null; }
                    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return null; }
                    public int getMajorVersion() { return 1; }
                    public int getMinorVersion() { return 0; }
                    public boolean jdbcCompliant() { return false; }
                    public java.util.logging.Logger getParentLogger() { return null; }
                }""".formatted(name, name));
    }

    private static byte[] forJava99(TestApp app, String path) {
        byte[] bytes = app.classes().get(path).clone();
        bytes[7] = (byte) (99 + 44);
        return bytes;
    }

    @Test
    void aJarGivesTheSameColdAndWarmAndItsNewSelfOnceChanged() throws IOException {
        String handles = "@HandlesTypes(Servlet.class)";
        TestApp one = plugin("p", handles, "types").servlet("One", "/one", "out.print(1);");
        TestApp two = plugin("p", handles, "types").servlet("Two", "/two", "out.print(2);");
        for (String round : new String[] {"cold", "warm"}) {
            berth.drop("cache", seen().lib("p.jar", one).file("round", round)).awaitText("/cache/round", round);
            assertThat(berth.text("/cache/seen")).isEqualTo("[class app.One, class app.Seen]");
            assertThat(berth.text("/cache/one")).isEqualTo("1");
        }

        berth.drop("cache", seen().lib("p.jar", two)).awaitText("/cache/two", "2");

        assertThat(berth.text("/cache/seen")).isEqualTo("[class app.Seen, class app.Two]");
        assertThat(berth.get("/cache/one").statusCode()).isEqualTo(404);
        berth.awaitLog("cache#1 unloaded", "cache#2 unloaded", "cache#3 loaded app.Two from ");
    }

    @Test
    void anInitializerGetsTheClassesThatCarryItsAnnotationAndNotTheirSubclasses() throws IOException {
        TestApp app = seen().lib("p.jar", plugin("p", "@HandlesTypes(Deprecated.class)", "types"))
                .source("package app; @Deprecated public class OnClass {}")
                .source("package app; public class OnField { @Deprecated int n; }")
                .source("package app; public class Sub extends OnField {}");

        berth.drop("marks", app).awaitText("/marks/seen", "[class app.OnClass, class app.OnField]");
    }

    @Test
    void anInitializerThatAsksForAMissingTypeGetsNull() throws IOException {
        TestApp optional = new TestApp().source("package optional; public interface Part {}");
        TestApp plugin = plugin("p", "@HandlesTypes(optional.Part.class)", "types");

        berth.drop("optional", seen().lib("p.jar", plugin.against(optional)));

        berth.await(() -> assertThat(berth.text("/optional/seen")).endsWith("null"));
        berth.awaitLog("optional#1 gives p.Init no classes, since its @HandlesTypes names optional.Part");
    }

    @Test
    void anAppThatMentionsWebSocketsAndHasNoEndpointStarts() throws IOException {
        berth.drop(
                "mentions",
                TestApp.version("1").source("package app; class Unused { jakarta.websocket.Session session; }"));
        berth.drop("abstract", TestApp.version("1").source("""
                        package app;
                        public abstract class Base implements jakarta.websocket.server.ServerApplicationConfig {}"""));

        berth.awaitText("/mentions/version", "1");
        berth.awaitText("/abstract/version", "1");
    }

    @Test
    void absoluteOrderingOrdersAndLeavesOutInitializersEvenWhenMetadataIsComplete() throws IOException {
        TestApp app = seen().lib("a.jar", plugin("a", "", "\"a\""))
                .lib("b.jar", plugin("b", "", "\"b\""))
                .lib("c.jar", plugin("c", "", "types + context.getAttribute(ServletContext.ORDERED_LIBS).toString()"))
                .file("WEB-INF/web.xml", """
                        <web-app version="6.1" metadata-complete="true">
                          <absolute-ordering><name>c</name><name>a</name></absolute-ordering>
                          <servlet><servlet-name>s</servlet-name><servlet-class>app.Seen</servlet-class></servlet>
                          <servlet-mapping><servlet-name>s</servlet-name><url-pattern>/s</url-pattern></servlet-mapping>
                        </web-app>""");

        berth.drop("ordered", app).awaitText("/ordered/s", "null[c.jar, a.jar]a");

        assertThat(berth.get("/ordered/seen").statusCode()).isEqualTo(404);
    }

    @Test
    void aFragmentAddsItsFilterAndEveryCallbackHasTheAppsLoader() throws IOException {
        TestApp fragment = new TestApp().file("META-INF/web-fragment.xml", """
                        <web-fragment version="6.1">
                          <filter><filter-name>f</filter-name><filter-class>lib.Stamp</filter-class></filter>
                          <filter-mapping><filter-name>f</filter-name><url-pattern>/*</url-pattern></filter-mapping>
                        </web-fragment>""").source("""
                        package lib;
                        public class Stamp extends GenericFilter {
                            public void init() { say("init"); }
                            public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain) {
                                say("filter");
                            }
                            public void destroy() { say("destroy"); }
                            void say(String step) {
                                getServletContext().log(step + " in " + Thread.currentThread().getContextClassLoader());
                            }
                        }""");
        berth.drop("fragment", new TestApp().lib("f.jar", fragment)).awaitText("/fragment/x", "");

        berth.drop("fragment", TestApp.version("2"));

        berth.awaitLog("init in fragment#1", "filter in fragment#1", "destroy in fragment#1");
    }

    @Test
    void everyGenerationFindsItsOwnJdbcDriverAndThatOfLib() throws IOException {
        String ask = """
                out.print(java.sql.DriverManager.getDriver("jdbc:own").getClass().getClassLoader() + " "
                        + java.sql.DriverManager.getDriver("jdbc:common").getClass().getClassLoader());""";
        for (String generation : new String[] {"jdbc#1", "jdbc#2"}) {
            berth.drop(
                    "jdbc",
                    new TestApp()
                            .lib("own.jar", driver("own"))
                            .servlet("Ask", "/*", ask)
                            .file("n", generation));
            berth.awaitText("/jdbc/", generation + " shared#1");
        }
    }

    @Test
    void oldAndOddlyEncodedDescriptorsServeLikeCleanOnes() throws IOException {
        String body = "<web-app><display-name>café</display-name></web-app>";
        String declared = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n" + body;
        // Nothing is at that path, so a parser that looked for the DTD would fail.
        String doctype = "<!DOCTYPE web-app PUBLIC \"-//Sun Microsystems, Inc.//DTD Web Application 2.3//EN\" \""
                + berth.home.resolve("web-app_2_3.dtd").toUri() + "\">";
        Map<String, byte[]> descriptors = Map.of(
                "old", (doctype + body).getBytes(UTF_8),
                "marked", ("\ufeff" + declared).getBytes(UTF_8),
                "wide", ("\ufeff" + declared).getBytes(UTF_16LE),
                "latin", declared.replace("UTF-8", "ISO-8859-1").getBytes(ISO_8859_1),
                "comment", ("<!-- é -->" + body.replace("é", "&#233;")).getBytes(ISO_8859_1),
                "blank", ("\n\n" + declared).getBytes(UTF_8));
        String ask = "out.print(getServletContext().getServletContextName().equals(\"caf\\u00e9\"));";
        for (var each : descriptors.entrySet()) {
            berth.drop(each.getKey(), new TestApp().servlet("Ask", "/*", ask).file("WEB-INF/web.xml", each.getValue()));
        }
        descriptors.keySet().forEach(name -> berth.awaitText("/" + name + "/", "true"));
    }

    @Test
    void anExternalEntityIsNeverRead() throws IOException {
        Path file = Files.writeString(berth.home.resolve("entity.txt"), "the entity's text");
        String descriptor = "<!DOCTYPE web-app [<!ENTITY e SYSTEM \"" + file.toUri() + "\">]>\n"
                + "<web-app><display-name>&e;</display-name></web-app>";

        berth.drop("entity", TestApp.version("1").file("WEB-INF/web.xml", descriptor));

        berth.awaitLog("WEB-INF/web.xml, line 2, uses an external entity");
    }

    @Test
    void malformedXmlIsNamedWithItsFileAndLine() throws IOException {
        TestApp fragment = new TestApp().file("META-INF/web-fragment.xml", "<web-fragment>\n<name>");

        berth.drop("xml", TestApp.version("1").webXml("\n<servlet></filter>"))
                .drop("xml-fragment", TestApp.version("1").lib("f.jar", fragment))
                .drop("xml-tld", TestApp.version("1").file("WEB-INF/tags.tld", "<taglib>\n\n\n<tag></taglib>"));

        berth.awaitLog(
                "WEB-INF/web.xml, line 3, is malformed XML",
                "web-fragment.xml of WEB-INF/lib/f.jar, line 2, is malformed XML",
                "WEB-INF/tags.tld, line 4, is malformed XML");
    }

    @Test
    void aMissingClassIsNamedWithWhatNeedsIt() throws IOException {
        TestApp absent = new TestApp().source("package gone; public class Part extends HttpServlet {}");

        berth.drop("named", new TestApp().webXml("<listener><listener-class>app.Typo</listener-class></listener>"))
                .drop("used", new TestApp().against(absent).onStart("new gone.Part();"))
                .drop(
                        "extended",
                        new TestApp()
                                .against(absent)
                                .source("package app; @WebServlet(\"/\") public class Cart extends gone.Part {}"));

        berth.awaitLog(
                "The listener app.Typo is missing",
                "app.OnStart needs the class gone.Part, which is missing",
                "The servlet app.Cart needs the class gone.Part, which is missing");
    }

    @Test
    void aClassForANewerJavaRefusesTheVersionOnlyIfItIsUsed() throws IOException {
        byte[] servlet = forJava99(TestApp.version("1"), "app/Version.class");
        byte[] unused = forJava99(new TestApp().source("package lib; public class Unused {}"), "lib/Unused.class");

        berth.drop("newer", new TestApp().lib("a.jar", new TestApp().file("app/Version.class", servlet)))
                .drop("unused", TestApp.version("1").lib("a.jar", new TestApp().file("lib/Unused.class", unused)));

        berth.awaitLog(
                "app.Version needs Java 99 and this is Java "
                        + Runtime.version().feature(),
                "WEB-INF/lib/a.jar");
        berth.awaitText("/unused/version", "1");
    }

    @Test
    void aServletThatFailsToLoadOnStartupRefusesTheVersion() throws IOException {
        String servlet = """
                package app;
                @WebServlet(urlPatterns = "/eager", loadOnStartup = 1)
                public class Eager extends HttpServlet {
                    public void init() throws ServletException { throw new %s("no fuel"); }
                }""";
        berth.drop("eager", TestApp.version("good")).awaitText("/eager/version", "good");

        berth.drop("eager", TestApp.version("bad").source(servlet.formatted("ServletException")));
        berth.awaitLog(
                "eager#2 refused", "in app.Eager.init (Eager.java:4): jakarta.servlet.ServletException: no fuel");
        berth.drop("eager", TestApp.version("bad").source(servlet.formatted("UnavailableException")));
        berth.awaitLog("eager#3 refused", "UnavailableException: no fuel");

        assertThat(berth.text("/eager/version")).isEqualTo("good");
    }
}
