package dev.berth.tool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands do with no server, or as it comes and goes. */
class UsageIT {
    @TempDir
    Path home;

    @Test
    void helpVersionAndCompletion() throws Exception {
        Berth berth = new Berth(home);

        assertThat(berth.cli("--help").out())
                .contains("serve", "status", "deploy", "undeploy", "reload", "rollback", "patch", "which", "loaders")
                .contains("conflicts", "leaks", "console", "completion", "Exit status")
                .doesNotContain("\033");
        assertThat(berth.cli("deploy", "--help").out()).contains("FILE|DIR|URL", "--sha256", "--home", "--json");
        assertThat(berth.cli("--version").out()).matches("Berth \\d+\\.\\d+\\S*\\R");
        assertThat(berth.cli("completion").out()).contains("complete -F", "rollback", "--admin-port");
    }

    @Test
    void wrongUseIsOneLineAndExitsWith2() throws Exception {
        for (List<String> words :
                List.of(List.of("stauts"), List.of("which", "shop"), List.of("serve", "--prot", "0"))) {
            Result result = new Berth(home).cli(words.toArray(String[]::new));

            assertThat(result.exit()).as("%s", words).isEqualTo(2);
            assertThat(result.all()).contains("--help").hasLineCount(1);
        }
    }

    @Test
    void aCommandKnowsWhetherItsServerRunsAndARollbackOutlastsIt() throws Exception {
        try (Berth berth = new Berth(home)) {
            assertThat(berth.cli("status").all())
                    .contains("No Berth is running in " + home)
                    .hasLineCount(1);
            berth.drop("shop", TestApp.version("1")).start();
            berth.drop("shop", TestApp.version("2")).awaitText("/shop/version", "2");
            assertThat(berth.cli("rollback", "shop").exit()).isZero();

            berth.kill();
            Result stale = berth.cli("status");
            assertThat(stale.exit()).isOne();
            assertThat(stale.all()).contains("No Berth is running").hasLineCount(1);

            berth.start();
            assertThat(berth.text("/shop/version")).isEqualTo("1");
            assertThat(berth.cli("status").out()).contains("rolled back");
            berth.drop("shop", TestApp.version("3")).awaitText("/shop/version", "3");
        }
    }

    @Test
    void servingLoadsNoLibraryOfTheCommandsOrTheApi() throws Exception {
        Path loaded = home.resolve("loaded.log");
        try (Berth berth = new Berth(home).jvm("-Xlog:class+load:file=\"" + loaded + "\"")) {
            berth.drop("shop", TestApp.version("1")).start().text("/shop/version");

            assertThat(Files.readAllLines(loaded))
                    .anyMatch(line -> line.contains("app.Version"))
                    .noneMatch(line -> line.matches(".* (picocli|com.google.gson|io.prometheus)\\..*"));
        }
    }

    @Test
    void commandsReachAnAdminPortThatUsesTls() throws Exception {
        Path store = Files.createDirectories(home.resolve("conf")).resolve("tls.p12");
        keytool(store, "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "san=dns:localhost");
        keytool(store, "-exportcert", "-rfc", "-file", home.resolve("ca.pem").toString());
        try (Berth berth = new Berth(home)
                .settings("tls-store=" + store, "tls-password=changeit", "admin-tls=true", "admin-names=localhost")
                .start()) {
            String url = "https://localhost:" + berth.adminPort();
            String token = "--token-file=data/.admin/token";

            assertThat(berth.cli("console").all()).startsWith(url + "/page/");
            assertThat(berth.cli("status", "--url", url, token).err()).contains("--ca-cert");
            assertThat(berth.cli("status", "--url", url, token, "--ca-cert=ca.pem")
                            .all())
                    .contains("No app");
        }
    }

    private static void keytool(Path store, String... words) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder(Path.of(Berth.JAVA).resolveSibling("keytool").toString());
        builder.command().addAll(List.of(words));
        builder.command().addAll(List.of("-alias", "berth", "-keystore", store.toString(), "-storepass", "changeit"));
        assertThat(builder.start().waitFor()).isZero();
    }
}
