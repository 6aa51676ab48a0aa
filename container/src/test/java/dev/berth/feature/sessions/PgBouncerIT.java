package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions behind PgBouncer in transaction mode, in a database whose transactions are serializable by default. */
class PgBouncerIT {
    @Test
    void noRequestFailsAndTheAppsDriversKeepTheirLoginTimeout(@TempDir Path folder, @TempDir Path home)
            throws Exception {
        Path program = Programs.find("pgbouncer", List.of(Path.of("/usr/sbin")));
        Postgres database = new Postgres(folder);
        int port = Programs.freePort();
        Files.writeString(folder.resolve("users.txt"), "\"berth\" \"" + Postgres.PASSWORD + "\"\n");
        Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users.txt
                pool_mode = transaction
                default_pool_size = 3
                server_round_robin = 1
                """.formatted(database.port(), port));
        Files.writeString(
                folder.resolve("data/postgresql.auto.conf"), "default_transaction_isolation = serializable\n");
        database.start();
        Process bouncer = new ProcessBuilder(Postgres.unprivileged(program, "pgbouncer.ini"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("pgbouncer.log").toFile())
                .start();
        String url = database.url().replace(":" + database.port() + "/", ":" + port + "/");
        String timeout = "out.print(java.sql.DriverManager.getLoginTimeout());";
        try (Berth berth = new Berth(home).settings("session-database=" + url)) {
            berth.drop("shop", Shop.version("v1").servlet("Timeout", "/timeout", timeout))
                    .start();
            Visitor user = new Visitor(berth, "shop");
            berth.await(() -> user.does("add"));

            List<CompletableFuture<Void>> tabs = Stream.generate(() -> CompletableFuture.runAsync(
                            () -> {
                                Visitor own = new Visitor(berth, "shop");
                                for (int count = 1; count <= 25; count++) {
                                    assertThat(own.does("add")).isEqualTo("v1 " + count);
                                    assertThat(user.does("peek")).isEqualTo("v1 1");
                                }
                            },
                            task -> new Thread(task).start()))
                    .limit(8)
                    .toList();

            tabs.forEach(CompletableFuture::join);
            assertThat(berth.text("/shop/timeout")).isEqualTo("0");
        } finally {
            bouncer.destroyForcibly().onExit().join();
            database.stop();
        }
    }
}
