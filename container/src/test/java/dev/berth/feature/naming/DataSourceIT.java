package dev.berth.feature.naming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Load;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataSourceIT {
    private static final String SECRET = "tiger123";

    private static List<Path> h2;
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        h2 = Published.jars("com.h2database:h2:2.3.232");
        berth = new Berth(home)
                .env("DB_PASSWORD", SECRET)
                .put("lib/h2.jar", Files.readAllBytes(h2.get(0)))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void withTheDriverInLibDataSurvivesARedeployAndTheOldPoolCloses() throws Exception {
        berth.appSettings("shop", settings("jdbc:h2:mem:shop", "pool-size=1")).drop("shop", app(1));
        berth.awaitText("/shop/sql?create+table+t+as+select+42", "1 done");

        try (Load load = new Load(berth, "/shop/sql?table+t", 2)) {
            berth.drop("shop", app(2)).awaitText("/shop/sql?table+t", "2 42");
            load.awaitMore();
        }

        berth.awaitLog("shop#1 unloaded");
        berth.awaitText("/shop/sql?select+count(*)+from+information_schema.sessions", "2 1");
    }

    @Test
    void withTheDriverInTheAppTheLoaderStillUnloads() throws Exception {
        berth.appSettings("own", settings("jdbc:h2:mem:own", "property.MODE=PostgreSQL"))
                .drop("own", app(1).libs(h2));
        berth.awaitText(
                "/own/sql?select+setting_value+from+information_schema.settings+where+setting_name='MODE'",
                "1 PostgreSQL");

        berth.drop("own", app(2).libs(h2)).awaitText("/own/sql?select+7", "2 7");

        berth.awaitLog("own#1 unloaded");
    }

    @Test
    void aPoolThatCannotConnectDoesNotReplaceOneThatCanAndTellsNoSecret() throws Exception {
        berth.appSettings("keep", settings("jdbc:h2:mem:keep", "pool-size=2")).drop("keep", app(1));
        berth.awaitText("/keep/sql?select+7", "1 7");

        // H2 quotes the whole URL when it refuses a relative path.
        berth.appSettings("keep", settings("jdbc:h2:relative;PASSWORD=${env:DB_PASSWORD}", "pool-size=2"));

        berth.awaitLog("keep#1 keeps serving", "jdbc/db cannot connect", "implicitly relative");
        assertThat(berth.text("/keep/sql?select+7")).isEqualTo("1 7");
        assertThat(berth.cli("status", "--json").all())
                .contains("jdbc/db cannot connect")
                .doesNotContain(SECRET);
        assertThat(berth.log()).doesNotContain(SECRET);
    }

    @Test
    void anAppStartsBeforeItsDatabaseAndThenFindsIt() throws Exception {
        berth.appSettings("early", settings("jdbc:h2:mem:late;IFEXISTS=TRUE", "wait-time=250ms"))
                .drop("early", app(1));
        berth.awaitLog("early starts without its database", "early#1 serving");
        assertThat(berth.get("/early/sql?select+7").statusCode()).isEqualTo(500);

        berth.appSettings("late", settings("jdbc:h2:mem:late", "pool-size=1")).drop("late", app(1));

        berth.awaitText("/early/sql?select+7", "1 7");
    }

    @Test
    void faultySettingsAreRefusedByName() throws Exception {
        berth.appSettings("nodriver", settings("jdbc:postgresql://127.0.0.1/x?password=" + SECRET, "pool-size=1"))
                .appSettings("typo", settings("jdbc:h2:mem:", "pasword=" + SECRET))
                .drop("nodriver", app(1))
                .drop("typo", app(1));

        berth.awaitLog(
                "No JDBC driver takes the jdbc:postgresql: URL of jdbc/db.",
                "datasource.jdbc/db.pasword in conf/apps/typo.properties is no setting.");
        assertThat(berth.log()).doesNotContain(SECRET);
    }

    private static String[] settings(String url, String more) {
        return List.of("url=" + url, "user=sa", "password=${env:DB_PASSWORD}", more).stream()
                .map(line -> "datasource.jdbc/db." + line)
                .toArray(String[]::new);
    }

    private static TestApp app(int version) {
        return new TestApp().source("""
                package app;
                @WebServlet("/sql")
                public class Sql extends HttpServlet {
                    @jakarta.annotation.Resource(name = "jdbc/db") javax.sql.DataSource source;
                    protected void doGet(HttpServletRequest q, HttpServletResponse r) throws IOException {
                        try (var connection = source.getConnection(); var sql = connection.createStatement()) {
                            boolean rows = sql.execute(q.getQueryString().replace('+', ' ')) && sql.getResultSet().next();
                            r.getWriter().print("%d " + (rows ? sql.getResultSet().getString(1) : "done"));
                        } catch (java.sql.SQLException e) {
                            throw new IOException(e);
                        }
                    }
                }""".formatted(version));
    }
}
