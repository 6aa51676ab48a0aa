package dev.berth.tool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a deployment script relies on. */
class ScriptingIT {
    private static Berth berth;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home)
                .env("ONLY_THE_SERVER_HAS", "this")
                .appSettings("linked", "follow-links=true", "param.secret=${env:ONLY_THE_SERVER_HAS}")
                .appSettings("slip", "datasource.db.pasword=x")
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void aDirectoryBringsWhatItLinksToOnlyWhereTheAppFollowsLinks() throws Exception {
        Path release = TestApp.version("1").writeTo(folder.resolve("release"));
        Path pictures = Files.createDirectory(folder.resolve("pictures"));
        Files.writeString(pictures.resolve("a.txt"), "outside");
        Files.createSymbolicLink(release.resolve("pictures"), pictures);
        String current =
                Files.createSymbolicLink(folder.resolve("current"), release).toString();

        Result followed = berth.cli("deploy", current, "--name", "linked");
        assertThat(followed.exit()).as(followed.all()).isZero();
        assertThat(berth.text("/linked/pictures/a.txt")).isEqualTo("outside");

        assertThat(berth.cli("deploy", current).err()).contains("pictures is left out", "follow-links=true");
        assertThat(berth.text("/current/version")).isEqualTo("1");
        assertThat(berth.get("/current/pictures/a.txt").statusCode()).isEqualTo(404);
    }

    @Test
    void aRefusalIsJsonWhereJsonWasAskedFor() throws Exception {
        Path torn = Files.writeString(folder.resolve("torn.war"), "PK");

        Result refused = berth.cli("deploy", torn.toString(), "--json");

        assertThat(refused.exit()).isOne();
        assertThat(JsonPath.from(refused.out()).getString("problem")).contains("not a whole WAR");
        assertThat(refused.err()).contains("not a whole WAR");
        assertThat(berth.cli("reload", "absent").out()).isEmpty();
    }

    @Test
    void aMissingTokenFileIsNamed() throws Exception {
        String url = "http://127.0.0.1:" + berth.adminPort();

        Result result = berth.cli("status", "--url", url, "--token-file", "node.token");

        assertThat(result.exit()).isOne();
        assertThat(result.all()).contains("There is no token file node.token").hasLineCount(1);
    }

    @Test
    void helpTakesTheHomeLikeEveryOtherCommand() throws Exception {
        Result all = berth.cli("help");
        assertThat(all.exit()).as(all.all()).isZero();
        assertThat(all.out()).contains("rollback", "completion");
        assertThat(berth.cli("help", "user", "add").out()).contains("--role");
    }

    @Test
    void aSlipInADataSourceIsNotBlamedOnTheApp() throws Exception {
        Path app = TestApp.version("1").writeTo(folder.resolve("slip"));

        Result refused = berth.cli("deploy", app.toString());

        assertThat(refused.exit()).isOne();
        assertThat(refused.err())
                .contains("datasource.db.pasword", "is no setting")
                .doesNotContain("stack trace");
        berth.awaitLog("slip#1 unloaded");
    }

    @Test
    void rolesMayBeListedWithSpaces() throws Exception {
        berth.cliWithInput("secret\n", "user", "add", "alice", "--role", "staff, admin");

        assertThat(JsonPath.from(berth.cli("user", "list", "--json").out()).getList("users.alice"))
                .containsExactly("staff", "admin");
    }
}
