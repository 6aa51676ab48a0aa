package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The table and its row are as commit 64d5b33 wrote them. */
class StoredTableIT {
    private static final String ID = "4430103C2152B2D6B5F94BE66DBEE501";
    private static final String FORMAT_1 = """
            create table berth_sessions (
                sessionId text, contextPath text, virtualHost text, lastNode text,
                accessTime bigint, lastAccessTime bigint, createTime bigint, cookieTime bigint,
                lastSavedTime bigint, expiryTime bigint, maxInterval bigint, map bytea,
                primary key (sessionId, contextPath, virtualHost));
            insert into berth_sessions values ('%s', 'shop', '0.0.0.0', '', 1798882992302, 1798882992302,
                1798882992302, 0, 1798882992318, 0, -1000, decode('
                0100000001000000046361727400136a6176612e7574696c2e41727261794c6973740000000043aced0005737200136a6176
                612e7574696c2e41727261794c6973747881d21d99c7619d03000149000473697a6577010078700000000177040000000174
                00037465617800000000', 'hex'))""".formatted(ID);

    @Test
    void aTableOfFormatOneOpens(@TempDir Path folder, @TempDir Path home) throws Exception {
        Postgres database = new Postgres(folder);
        database.start();
        try (var connection = DriverManager.getConnection(database.url());
                var statement = connection.createStatement();
                Berth berth = new Berth(home).settings("session-database=" + database.url())) {
            statement.execute(FORMAT_1);
            String show =
                    "var session = request.getSession(); out.print(session.getAttribute(\"cart\") + \" \" + session.getCreationTime());";
            berth.drop("shop", new TestApp().servlet("Do", "/do/*", show)).start();
            Visitor user = new Visitor(berth, "shop");
            user.cookie = "JSESSIONID=" + ID;

            berth.await(() -> assertThat(user.does("show")).isEqualTo("[tea] 1798882992302"));
        } finally {
            database.stop();
        }
    }
}
