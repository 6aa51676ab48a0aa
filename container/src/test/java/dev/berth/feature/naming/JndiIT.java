package dev.berth.feature.naming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JndiIT {
    private static final String LOOKUP = """
            try {
                Object value = new javax.naming.InitialContext().lookup(request.getQueryString());
                out.print(value.getClass().getSimpleName() + " " + value);
            } catch (javax.naming.NameNotFoundException e) {
                out.print(e.getMessage());
            }""";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home).env("API_KEY", "key-from-environment").start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void entriesComeFromWebXmlAndSettingsWin() throws Exception {
        berth.appSettings(
                        "entries",
                        "env.max=7",
                        "env.api/key=${env:API_KEY}",
                        "env.debug=true",
                        "env-type.debug=Boolean")
                .drop("entries", lookups().webXml(entry("max", "Integer", "5") + entry("rate", "Double", "0.5")));

        berth.awaitText("/entries/lookup?java:comp/env/max", "Integer 7");
        assertThat(berth.text("/entries/lookup?java:/comp/env/rate")).isEqualTo("Double 0.5");
        assertThat(berth.text("/entries/lookup?java:comp/env/debug")).isEqualTo("Boolean true");
        assertThat(berth.text("/entries/lookup?java:comp/env/api/key")).isEqualTo("String key-from-environment");
        assertThat(berth.text("/entries/lookup?java:comp/env/jdbc/x"))
                .isEqualTo("java:comp/env/jdbc/x is not bound. It can be declared in conf/apps/entries.properties.");
    }

    @Test
    void resourcesAreInjectedBeforePostConstruct() throws Exception {
        TestApp app = new TestApp().source("""
                        package app;
                        import jakarta.annotation.*;
                        @WebServlet("/")
                        public class Page extends HttpServlet {
                            @Resource(name = "max") private int max;
                            @Resource(lookup = "java:comp/env/word") private String looked;
                            @Resource(name = "java:comp/env/word") private String full;
                            @Resource private String byDefault;
                            @Resource(name = "unset") private String unset = "kept";
                            private String set;
                            private Long fromXml;
                            private String seen;
                            @Resource(name = "word") void setSet(String value) { set = value; }
                            @PostConstruct void ready() {
                                seen = List.of(max, looked, full, byDefault, unset, set, fromXml).toString();
                            }
                            protected void doGet(HttpServletRequest q, HttpServletResponse r) throws IOException {
                                r.getWriter().print(seen);
                            }
                        }""").webXml("""
                        <env-entry>
                          <env-entry-name>size</env-entry-name><env-entry-value>9</env-entry-value>
                          <injection-target>
                            <injection-target-class>app.Page</injection-target-class>
                            <injection-target-name>fromXml</injection-target-name>
                          </injection-target>
                        </env-entry>""");

        berth.appSettings("inject", "env.max=7", "env.word=w", "env.app.Page/byDefault=d")
                .drop("inject", app);

        berth.awaitText("/inject/", "[7, w, w, d, kept, w, 9]");
    }

    @Test
    void aMissingResourceIsNamed() throws Exception {
        berth.drop("needy", new TestApp().source("""
                package app;
                @WebListener
                public class Needy implements ServletContextListener {
                    @jakarta.annotation.Resource(name = "jdbc/shop") javax.sql.DataSource source;
                }"""));
        berth.drop("optional", TestApp.version("1").webXml("""
                <resource-ref><res-ref-name>mail/Session</res-ref-name><res-type>jakarta.mail.Session</res-type></resource-ref>"""));

        berth.awaitLog("needy#1 refused", "app.Needy needs the resource jdbc/shop", "conf/apps/needy.properties");
        berth.awaitText("/optional/version", "1");
        berth.awaitLog("optional: web.xml refers to mail/Session, which is not declared");
    }

    @Test
    void aValueOfTheWrongTypeIsRefusedWithoutBeingShown() throws Exception {
        berth.appSettings("typed", "env.max=${env:API_KEY}")
                .drop("typed", lookups().webXml(entry("max", "Integer", "5")));

        berth.awaitLog("typed#1 refused", "The value of the entry max is no java.lang.Integer.");
        assertThat(berth.log()).doesNotContain("key-from-environment");
    }

    @Test
    void parametersWinOverWebXmlFromTheStart() throws Exception {
        TestApp app = new TestApp()
                .onStart(
                        "context.setAttribute(\"seen\", context.getInitParameter(\"a\") + context.getInitParameter(\"b\")"
                                + " + context.getInitParameter(\"c.d\"));")
                .servlet("Seen", "/", "out.print(getServletContext().getAttribute(\"seen\"));")
                .webXml("""
                        <context-param><param-name>a</param-name><param-value>1</param-value></context-param>
                        <context-param><param-name>b</param-name><param-value>2</param-value></context-param>""");

        berth.appSettings("params", "param.b=B", "param.c.d=C").drop("params", app);

        berth.awaitText("/params/", "1BC");
    }

    @Test
    void generationsAndAppsDoNotShareNames() throws Exception {
        berth.drop("binder", binder("one")).drop("other", lookups());
        berth.awaitText("/binder/lookup?mine", "Mine one");
        berth.awaitText("/other/lookup?mine", "mine is not bound. It can be declared in conf/apps/other.properties.");

        berth.drop("binder", binder("two")).awaitLog("binder#1 unloaded");

        assertThat(berth.text("/binder/lookup?mine")).isEqualTo("Mine two");
    }

    @Test
    void anAppKeepsItsOwnProviderAndNoSystemPropertyIsSet() throws Exception {
        TestApp app = lookups()
                .file("WEB-INF/classes/jndi.properties", "java.naming.factory.initial=app.Own")
                .servlet("Set", "/set", "out.print(System.getProperties().keySet().toString().contains(\"naming\"));")
                .source("""
                        package app;
                        import javax.naming.*;
                        public class Own implements javax.naming.spi.InitialContextFactory {
                            public Context getInitialContext(Hashtable<?, ?> unused) throws NamingException {
                                return new InitialContext(true) {
                                    public Object lookup(String name) { return "own " + name; }
                                };
                            }
                        }""");

        berth.appSettings("own", "env.word=w").drop("own", app);

        berth.awaitText("/own/lookup?queue", "String own queue");
        assertThat(berth.text("/own/lookup?java:comp/env/word")).isEqualTo("String w");
        assertThat(berth.text("/own/set")).isEqualTo("false");
    }

    private static TestApp lookups() {
        return new TestApp().servlet("Lookup", "/lookup", LOOKUP);
    }

    private static TestApp binder(String version) {
        return lookups()
                .source("package app; public class Mine { public String toString() { return \"" + version + "\"; } }")
                .onStart("new javax.naming.InitialContext().bind(\"mine\", new Mine());")
                .onStop("new javax.naming.InitialContext().unbind(\"mine\");");
    }

    private static String entry(String name, String type, String value) {
        return """
                <env-entry><env-entry-name>%s</env-entry-name><env-entry-type>java.lang.%s</env-entry-type>
                <env-entry-value>%s</env-entry-value></env-entry>""".formatted(name, type, value);
    }
}
