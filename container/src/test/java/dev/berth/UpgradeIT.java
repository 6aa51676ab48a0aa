package dev.berth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The built jar starts on a home that Berth 0.1.0 wrote, and nothing in it is lost.
 *
 * <p>The home is {@code src/test/resources/home-0.1.0/home.tar.gz}. The script {@code make.sh} beside it made it with
 * the build of commit 64d5b33 on Java 17, and took out only the admin port's tokens and address. Never make it with a
 * later build: a change that fails here would lose an operator's data. Its two apps are both {@code Shop.java}:
 *
 * <ul>
 *   <li>{@code shop} has the sessions of {@code session-ids.properties}, which never expire, from an orderly stop.
 *   <li>{@code album} has served as v1 and as v2. It took one upload in each, and then Berth was killed.
 * </ul>
 */
class UpgradeIT {
    private static final Path FIXTURE = Path.of("src/test/resources/home-0.1.0");

    private final Properties sessionIds = new Properties();
    private Berth berth;

    @BeforeEach
    void unpackTheOldHome(@TempDir Path home) throws IOException {
        berth = new Berth(home);
        untar(FIXTURE.resolve("home.tar.gz"), home);
        try (InputStream in = Files.newInputStream(FIXTURE.resolve("session-ids.properties"))) {
            sessionIds.load(in);
        }
    }

    @AfterEach
    void stop() {
        berth.close();
    }

    @Test
    void uploadsAreServedFromFilesAndFromTheRootThatAKillLeft() throws IOException {
        assertThat(berth.home.resolve("data/album/files/uploads/first.txt")).exists();
        assertThat(berth.home.resolve("data/album/files/uploads/last.txt")).doesNotExist();

        berth.start();

        assertUploadsAreServed();
        assertThat(berth.home.resolve("data/album/aside")).doesNotExist();
        assertThat(berth.log()).doesNotContain("WARN", "ERROR");
    }

    @Test
    void aSessionContinuesWithAnObjectOfTheAppsOwnClass() throws IOException {
        berth.start();

        assertThat(as("shopper").get("/shop/cart?add=pear").asString()).isEqualTo("[apple, pear]");
    }

    @Test
    void aLoginHoldsUntilThePasswordChanges() throws Exception {
        berth.start();
        assertThat(as("alice").get("/shop/private/who").asString()).isEqualTo("alice true");

        Result changed = berth.cliWithInput("new\n", "user", "add", "alice", "--replace");

        assertThat(changed.exit()).as(changed.all()).isZero();
        assertThat(as("alice").get("/shop/private/who").statusCode())
                .as("used since the upgrade")
                .isEqualTo(302);
        assertThat(as("alice-elsewhere").get("/shop/private/who").statusCode())
                .as("idle since the upgrade")
                .isEqualTo(302);
        assertThat(as("bob").get("/shop/private/who").asString()).isEqualTo("bob true");
    }

    /** The form is stored as a dev.berth.sessions.SavedForm, so that name must stay readable. */
    @Test
    void aHalfDoneLoginFinishesAndItsFormIsCarriedOut() throws IOException {
        berth.start();

        Response login = logIn(as("half-done"), "alice", "wonder");

        assertThat(login.header("Location")).endsWith("/shop/private/order");
        assertThat(after(login).get("/shop/private/order").asString()).isEqualTo("POST [7, 8]");
    }

    @Test
    void aUserLogsInWithTheStoredPassword() throws IOException {
        berth.start();

        assertThat(logIn(browser(), "bob", "wrong").header("Location")).endsWith("/shop/error.html");
        Response login = logIn(browser(), "bob", "wonder");
        assertThat(after(login).get("/shop/private/who").asString()).isEqualTo("bob true");
    }

    @Test
    void rollbackReturnsToTheEarlierVersionAndKeepsTheUploads() throws Exception {
        berth.start();
        assertThat(berth.text("/album/version.txt")).isEqualTo("v2");

        Result rollback = berth.cli("rollback", "album");

        assertThat(rollback.exit()).as(rollback.all()).isZero();
        assertThat(berth.text("/album/version.txt")).isEqualTo("v1");
        assertUploadsAreServed();
    }

    private void assertUploadsAreServed() {
        assertThat(berth.text("/album/uploads/first.txt")).isEqualTo("uploaded to v1");
        assertThat(berth.text("/album/uploads/last.txt")).isEqualTo("uploaded before the kill");
    }

    /** Names the host as make.sh did, since a saved form is carried out only at the URL that it was posted to. */
    private RequestSpecification browser() {
        return berth.given().header("Host", "localhost");
    }

    private RequestSpecification as(String visitor) {
        assertThat(sessionIds).containsKey(visitor);
        return browser().cookie("JSESSIONID", sessionIds.getProperty(visitor));
    }

    private RequestSpecification after(Response login) {
        return browser().cookies(login.cookies());
    }

    private static Response logIn(RequestSpecification request, String name, String password) {
        return request.formParams("j_username", name, "j_password", password).post("/shop/j_security_check");
    }

    /** Restores hard links and the times of files, since Berth reads both when it clears up a root. */
    private static void untar(Path archive, Path folder) throws IOException {
        try (var tar = new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path target = folder.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(target);
                } else if (entry.isLink()) {
                    Files.createLink(target, folder.resolve(entry.getLinkName()));
                } else {
                    Files.copy(tar, target);
                    Files.setLastModifiedTime(target, entry.getLastModifiedTime());
                }
            }
        }
    }
}
