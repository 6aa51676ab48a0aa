package dev.berth.feature.logging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each app has a configuration of java.util.logging to itself. */
class LoggingIT {
    private static final String LOGGER = "java.util.logging.Logger.getLogger";
    private static final TestApp LIBRARY = new TestApp().source("""
            package lib;
            public class Mail {
                public static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("mail");
            }""");

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home)
                .lib("mail.jar", LIBRARY)
                .drop("other", logging("v1"))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static TestApp logging(String version) {
        return TestApp.version(version)
                .against(LIBRARY)
                .servlet("Say", "/say", LOGGER + "(\"app\").warning(request.getQueryString());")
                .servlet("Whisper", "/whisper", LOGGER + "(\"app\").fine(request.getQueryString());")
                .servlet("Send", "/send", "lib.Mail.LOG.warning(request.getQueryString());");
    }

    @Test
    void anAppThatResetsLoggingOrTakesTheRootLoggerGetsNoOtherAppsLines() throws Exception {
        String takeOver = "java.util.logging.LogManager.getLogManager().reset();" + LOGGER + """
                ("").addHandler(new java.util.logging.Handler() {
                    public void publish(java.util.logging.LogRecord record) { System.out.println("taken " + record.getMessage()); }
                    public void flush() {}
                    public void close() {}
                });
                lib.Mail.LOG.getName();""";
        berth.drop("greedy", logging("v1").onStart(takeOver)).awaitText("/greedy/version", "v1");

        for (String path : List.of("/greedy/say?own", "/other/say?before", "/other/send?mail")) {
            berth.text(path);
        }
        berth.drop("greedy", logging("v2")).awaitLog("greedy#1 unloaded");
        berth.text("/other/say?after");

        assertThat(berth.log())
                .contains("taken own", "WARNING: before", "WARNING: mail", "WARNING: after")
                .doesNotContain("taken before", "taken mail", "WARNING: own");
    }

    @Test
    void loggingPropertiesAsWrittenForTomcatApply() throws Exception {
        TestApp app = logging("v1").file("WEB-INF/classes/logging.properties", """
                handlers = org.apache.juli.AsyncFileHandler
                org.apache.juli.AsyncFileHandler.level = FINE
                org.apache.juli.AsyncFileHandler.rotatable = false
                org.apache.juli.AsyncFileHandler.directory = ${catalina.base}/logs
                org.apache.juli.AsyncFileHandler.prefix = ${classloader.webappName}
                app.level = FINE""");
        berth.drop("juli", app).awaitText("/juli/version", "v1");

        berth.text("/juli/whisper?first");
        berth.text("/other/whisper?unheard");
        berth.drop("juli", app.file("changed.txt", "")).awaitLog("juli#1 unloaded");
        berth.text("/juli/whisper?second");

        berth.await(() -> assertThat(berth.home.resolve("logs/juli.log"))
                .content()
                .contains("first", "second")
                .doesNotContain("unheard"));
    }

    @Test
    void theJdksFileHandlerIsAClaimAndIsClosed() throws Exception {
        TestApp app = logging("v1").file("WEB-INF/classes/logging.properties", """
                handlers = java.util.logging.FileHandler
                java.util.logging.FileHandler.pattern = jdk.log
                java.util.logging.FileHandler.append = true""");
        berth.drop("jdk", app).awaitText("/jdk/version", "v1");
        berth.text("/jdk/say?first");

        berth.drop("jdk", app.file("changed.txt", "")).awaitLog("jdk#2 starts after jdk#1 stops", "jdk#2 serving");
        berth.text("/jdk/say?second");

        assertThat(berth.home.resolve("jdk.log")).content().contains("first", "second");
    }

    @Test
    void anAppCannotChangeTheHandlersOfTheJvm(@TempDir Path home) throws Exception {
        Path file = home.resolve("all.log");
        Path config = Files.writeString(
                home.resolve("logging.properties"),
                "handlers=java.util.logging.FileHandler\njava.util.logging.FileHandler.pattern=" + file);
        String silence =
                "for (var each : " + LOGGER + "(\"\").getHandlers()) each.setLevel(java.util.logging.Level.OFF);";
        try (Berth own = new Berth(home).jvm("-Djava.util.logging.config.file=" + config)) {
            own.lib("mail.jar", LIBRARY)
                    .drop("quiet", logging("v1").onStart(silence))
                    .drop("loud", logging("v1"))
                    .start();

            own.text("/quiet/say?hidden");
            own.text("/loud/say?heard");

            assertThat(file).content().contains("heard").doesNotContain("hidden");
        }
    }
}
