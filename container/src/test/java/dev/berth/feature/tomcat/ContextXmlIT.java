package dev.berth.feature.tomcat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Berth applies of context.xml. */
class ContextXmlIT {
    private static final String CONTEXT = """
            <Context>
              <Parameter name="a" value="${none:-context}"/>
              <Parameter name="b" value="context"/>
              <Parameter name="c" value="context" override="false"/>
              <Parameter name="d" value="context" override="false"/>
              <Environment name="size" type="java.lang.Integer" value="5"/>
              <Resource name="jdbc/shop" type="javax.sql.DataSource" url="jdbc:h2:mem:context" username="sa" password="tiger123"
                  maxTotal="1" maxWaitMillis="300" defaultAutoCommit="false" defaultTransactionIsolation="SERIALIZABLE"
                  testOnBorrow="true" removeAbandonedOnBorrow="true"/>
              <Resource name="mail/out" type="jakarta.mail.Session"/>
            </Context>""";
    private static final String POOL = """
            var pool = (javax.sql.DataSource) new javax.naming.InitialContext().lookup("java:comp/env/jdbc/shop");
            try (var connection = pool.getConnection()) {
                out.print(connection.getCatalog() + " " + connection.getAutoCommit() + " " + connection.getTransactionIsolation());
                pool.getConnection();
            } catch (java.sql.SQLException e) {
                out.print(" full");
            }""";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        String parameter = "<context-param><param-name>%s</param-name><param-value>web</param-value></context-param>";
        TestApp app = new TestApp()
                .libs(Published.jars("com.h2database:h2:2.3.232"))
                .file("META-INF/context.xml", CONTEXT)
                .webXml(parameter.formatted("b") + parameter.formatted("c"))
                .servlet("Pool", "/pool", POOL)
                .servlet("Entries", "/entries", """
                        for (String name : "abcd".split("")) out.print(getServletContext().getInitParameter(name) + " ");
                        out.print((Integer) new javax.naming.InitialContext().lookup("java:comp/env/size"));""");
        berth = new Berth(home)
                .appSettings("set", "param.d=settings", "env.size=6", "datasource.jdbc/shop.url=jdbc:h2:mem:settings")
                .drop("plain", app)
                .drop("set", app)
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void entriesApplyAndBerthsSettingsWinOverThem() {
        assertThat(berth.text("/plain/entries")).isEqualTo("context web context context 5");
        assertThat(berth.text("/set/entries")).isEqualTo("context web context settings 6");
    }

    @Test
    void aPoolKeepsItsSizeAndItsTransactionsAlsoOnAnotherDatabase() {
        assertThat(berth.text("/plain/pool")).isEqualTo("CONTEXT false 8 full");
        assertThat(berth.text("/set/pool")).isEqualTo("SETTINGS false 8 full");
    }

    @Test
    void theStatusShowsWhatHasNoEffect() throws Exception {
        assertThat(berth.cli("status").out())
                .contains(
                        "plain declares what has no effect",
                        "removeAbandonedOnBorrow of <Resource> jdbc/shop",
                        "<Resource> mail/out")
                .doesNotContain("testOnBorrow", "<Parameter>", "tiger123");
    }
}
