package dev.berth.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each sample does what its page tells the user to try. */
class SamplesIT {
    static final Path SAMPLES =
            Path.of("../sample-webapps/target/home").toAbsolutePath().normalize();

    private static Berth berth;

    @BeforeAll
    static void serveTheSamples(@TempDir Path home) throws IOException {
        assertThat(SAMPLES).as("the samples, which `mvn package` builds").isDirectory();
        PathUtils.copyDirectory(SAMPLES, home);
        berth = new Berth(home);
        berth.start();
    }

    @AfterAll
    static void stop() {
        if (berth != null) {
            berth.close();
        }
    }

    @Test
    void theFrontPageLinksEveryOtherSample() {
        List<String> links = Pattern.compile("<a href=\"([^\"]+)/\"")
                .matcher(berth.text("/"))
                .results()
                .map(link -> link.group(1))
                .toList();
        assertThat(SAMPLES.resolve("deploy").toFile().list())
                .filteredOn(name -> !name.equals("ROOT"))
                .containsExactlyInAnyOrderElementsOf(links);
    }

    @Test
    void helloIsRedeployedByEditingItsGreeting() throws IOException {
        assertThat(berth.text("/hello/")).isEqualToIgnoringNewLines("Hello from hello#1");
        String webXml = "deploy/hello/WEB-INF/web.xml";
        String edited = Files.readString(berth.home.resolve(webXml)).replace(">Hello<", ">Ahoy<");
        berth.put(webXml, edited.getBytes(StandardCharsets.UTF_8));
        berth.awaitText("/hello/", "Ahoy from hello#2\n");
        berth.awaitLog("hello#1 unloaded");
    }

    @Test
    void eachGreetingAppGetsItsOwnVersionOfTheLibrary() {
        assertThat(berth.text("/old-greeting/")).contains("Greeter 1 says", "comes from old-greeting#1");
        assertThat(berth.text("/new-greeting/")).contains("Greeter 2 says", "comes from new-greeting#1");
    }

    @Test
    void onlyTheSharedCountOutlastsARedeploy() throws IOException {
        assertThat(berth.text("/visits/"))
                .contains("Visit 1, as counted in visits#1", "Visit 1, as counted in shared#1");
        redeploy("visits", 2);
        assertThat(berth.text("/visits/"))
                .contains("Visit 1, as counted in visits#2", "Visit 2, as counted in shared#1");
    }

    @Test
    void leakyIsCuredOfItsTimerAndRetainedByItsStubbornThread() throws IOException {
        assertThat(berth.text("/leaky/")).contains("leaky-sweeper");
        redeploy("leaky", 2);
        berth.awaitLog("leaky#1 unloaded", "timer \"leaky-sweeper\"");

        berth.text("/leaky/stubborn");
        redeploy("leaky", 3);
        berth.awaitLog("leaky#2 retained", "leaky-stubborn", "sample.leaky.Stubborn");
    }

    private static void redeploy(String app, int generation) throws IOException {
        Path webXml = berth.home.resolve("deploy/" + app + "/WEB-INF/web.xml");
        Files.setLastModifiedTime(webXml, FileTime.from(Instant.now()));
        berth.awaitLog(app + "#" + generation + " serving");
    }
}
