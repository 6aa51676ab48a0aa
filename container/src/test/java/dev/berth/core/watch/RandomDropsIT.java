package dev.berth.core.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever happens to a drop, every answer comes from the last good version or from the one that replaces it. */
class RandomDropsIT {
    private static final String GONE = "404";

    @TempDir
    Path home;

    private final Random random = new Random(20);
    private Berth berth;
    private Path war;
    private Path directory;
    private String good = GONE;

    @Test
    void whatServesIsAlwaysTheLastGoodVersion() throws Exception {
        war = home.resolve("deploy/shop.war");
        directory = home.resolve("deploy/shop");
        try (Berth started = new Berth(home)) {
            berth = started;
            berth.settings(
                    "quiet-time=30ms", "vanish-time=30ms", "scan-time=30ms", "stall-time=30ms", "undeploy-time=30ms");
            berth.start();
            for (int step = 0; step < 60; step++) {
                if (good.equals(GONE)) {
                    dropGood("s" + step, random.nextBoolean());
                } else {
                    change("s" + step);
                }
            }
        }
    }

    private void change(String version) throws IOException {
        boolean isWar = Files.exists(war);
        switch (random.nextInt(8)) {
            case 0 -> remove();
            case 1, 2 -> dropGood(version, isWar);
            case 3, 4 -> dropBad(version, isWar);
            default -> edit(version, isWar);
        }
    }

    private void dropGood(String version, boolean asWar) throws IOException {
        drop(app(version), asWar);
        expect(version);
    }

    private void dropBad(String version, boolean asWar) throws IOException {
        TestApp bad = switch (random.nextInt(3)) {
            case 0 -> app(version).file("WEB-INF/lib/" + version + "-bad.jar", "torn");
            case 1 -> app(version).file("WEB-INF/classes/" + version + "-bad.class", "no class");
            default -> app(version + "-bad");
        };
        drop(bad, asWar);
        awaitWhileServing(version + "-bad");
        if (random.nextBoolean()) {
            remove();
        }
    }

    /** A WAR is overwritten in two parts with a stall between them, and a directory gets one file overwritten. */
    private void edit(String version, boolean isWar) throws IOException {
        if (isWar) {
            byte[] bytes = app(version).zip();
            int cut = random.nextInt(bytes.length);
            long before = stalls();
            Files.write(war, Arrays.copyOf(bytes, cut));
            berth.await(() -> {
                check(good);
                assertThat(stalls()).isGreaterThan(before);
            });
            Files.write(war, Arrays.copyOfRange(bytes, cut, bytes.length), APPEND);
            expect(version);
        } else if (Files.exists(directory.resolve("mark-" + good))) {
            berth.put("deploy/shop/WEB-INF/classes/version.txt", version.getBytes(UTF_8));
            expect(version);
        } else {
            dropGood(version, false);
        }
    }

    private void remove() throws IOException {
        Files.move(
                Files.exists(war) ? war : directory,
                Files.createTempDirectory(home, "removed").resolve("shop"));
        expect(GONE);
    }

    /** A directory is replaced by moving a link, so that it is never absent, however slow the machine. */
    private void drop(TestApp app, boolean asWar) throws IOException {
        if (asWar) {
            berth.drop("shop", app);
        } else {
            Path link = Files.createSymbolicLink(
                    home.resolve("link"), app.writeTo(Files.createTempDirectory(home, "release")));
            Files.move(link, directory, ATOMIC_MOVE);
        }
    }

    private void expect(String next) {
        berth.await(() -> assertThat(check(next)).isEqualTo(next));
        good = next;
    }

    private void awaitWhileServing(String logged) {
        berth.await(() -> {
            check(good);
            assertThat(berth.log()).contains(logged);
        });
        check(good);
    }

    private String check(String next) {
        Response response = berth.get("/shop/version");
        String answer = response.statusCode() == 200 ? response.asString() : String.valueOf(response.statusCode());
        boolean caughtByUndeploy = next.equals(GONE) && answer.equals("503");
        if (!answer.equals(good) && !answer.equals(next) && !caughtByUndeploy) {
            // Not an assertion, which would be tried again.
            throw new IllegalStateException(answer + " served between " + good + " and " + next + ":\n" + berth.log());
        }
        return answer;
    }

    private long stalls() {
        return berth.log()
                .lines()
                .filter(line -> line.contains("is not a whole WAR"))
                .count();
    }

    private static TestApp app(String version) {
        String read = "new String(getClass().getResourceAsStream(\"/version.txt\").readAllBytes())";
        return new TestApp()
                .servlet("Version", "/version", "out.print(" + read + ");")
                .onStart("String v = " + read + "; if (v.endsWith(\"-bad\")) throw new IllegalStateException(v);")
                .file("mark-" + version, "")
                .file("WEB-INF/classes/version.txt", version);
    }
}
