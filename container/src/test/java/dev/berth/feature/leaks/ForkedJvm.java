package dev.berth.feature.leaks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.berth.core.config.Agent;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.Guard;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.awaitility.core.ThrowingRunnable;

/** A forked JVM in which a test loads, calls and retires generations directly. It starts far sooner than a server. */
final class ForkedJvm implements AutoCloseable {
    private static final String IMPORTS = """
            package app;
            import java.net.*; import java.lang.ref.*; import java.lang.management.*; import java.security.*;
            import java.util.logging.*; import javax.management.*;
            """;

    /** Never started: it lends its home, its waiting and its reading of the logs. */
    private final Berth files;

    private final Guard guard = new Guard(null);
    private final Process process;
    private final PrintWriter commands;
    private final BufferedReader answers;

    /** Options that begin with a dash go to the JVM, and the others into the settings. */
    ForkedJvm(Path home, String... options) throws IOException {
        files = new Berth(home)
                .settings(
                        Stream.of(options).filter(each -> !each.startsWith("-")).toArray(String[]::new));
        List<String> command = new ArrayList<>(List.of(Berth.JAVA, "-Xmx256m", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of("-Xlog:class+unload=info:file=unload.log::filecount=0", "-Xlog:gc:file=gc.log"));
        command.add("-XX:SoftRefLRUPolicyMSPerMB=1000000");
        command.add("-XX:+PerfDisableSharedMem"); // A warning about that file would pass for an answer.
        Stream.of(options).filter(each -> each.startsWith("-")).forEach(command::add);
        command.addAll(List.of("-jar", launcher(home).toString()));
        process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectError(home.resolve("console.log").toFile())
                .start();
        guard.watch(process);
        commands = new PrintWriter(process.getOutputStream(), true, UTF_8);
        answers = process.inputReader(UTF_8);
    }

    /** The source of the class app.NAME, whose method start has these statements. */
    static String source(String name, String start, String members) {
        return "%s public class %s { public static void start() throws Exception { %s\n }\n %s\n }"
                .formatted(IMPORTS, name, start, members);
    }

    Path jar(TestApp code) throws IOException {
        return Files.write(Files.createTempFile(files.home, "code", ".jar"), code.jar());
    }

    /** Makes a loader; the parent is the name of another, or empty. */
    void load(String name, String parent, List<Path> jars) throws IOException {
        ask(Stream.concat(Stream.of("load", name, parent), jars.stream().map(Path::toString))
                .toArray(String[]::new));
    }

    /** Calls a static method of app.TYPE on the request thread. */
    String call(String loader, String type, String method) throws IOException {
        String answer = ask("call", loader, "app." + type, method);
        assertThat(answer).doesNotStartWith("failed");
        return answer;
    }

    void retire(String loader) throws IOException {
        ask("retire", loader);
    }

    RetiredLoader report(String loader) throws IOException {
        return Stream.of(new Gson().fromJson(ask("retired"), RetiredLoader[].class))
                .filter(each -> each.name().equals(loader))
                .findFirst()
                .orElseThrow();
    }

    RetiredLoader await(String loader, Verdict verdict) throws IOException {
        await(() -> assertThat(report(loader).verdict()).as(loader).isEqualTo(verdict));
        return report(loader);
    }

    void await(ThrowingRunnable assertion) {
        files.await(assertion);
    }

    String log() {
        return files.log();
    }

    String collections() throws IOException {
        return Files.readString(files.home.resolve("gc.log"));
    }

    /** How often the JVM itself has logged the unloading of app.TYPE. */
    long unloaded(String type) {
        return files.unloaded("app." + type);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Uncheck.run(guard::close);
    }

    private String ask(String... words) throws IOException {
        commands.println(String.join("\t", words));
        String answer = answers.readLine();
        assertThat(answer).as("the answer of a JVM whose log is:%n%s", log()).isNotNull();
        return answer;
    }

    private static Path launcher(Path home) throws IOException {
        String manifest = """
                Main-Class: %s
                Launcher-Agent-Class: %s
                Class-Path: %s
                  %s
                """.formatted(
                        ForkedJvmMain.class.getName(),
                        Agent.class.getName(),
                        Berth.JAR.toUri(),
                        Path.of("target/test-classes").toUri());
        return Files.write(
                home.resolve("jvm.jar"), TestApp.zip(Map.of("META-INF/MANIFEST.MF", manifest.getBytes(UTF_8))));
    }
}
