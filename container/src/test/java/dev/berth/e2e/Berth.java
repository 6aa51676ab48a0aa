package dev.berth.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** The built jar in a process and a home of its own, on ports that the system chooses. */
public final class Berth implements AutoCloseable {
    public static final Path JAR = Path.of("target/berth.jar").toAbsolutePath();
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    /** Generous, since only a failing test waits this long. -Dpatience=SECONDS changes it. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 90));

    private static final Pattern PORT = Pattern.compile("Berth listens on https?://[^/]*:(\\d+)/");
    private static final Pattern ADMIN_PORT = Pattern.compile("the admin port is https?://\\S*:(\\d+);");

    public final Path home;
    private final List<String> jvm = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Process process;
    private int port;

    /** What a command printed, with its exit status. */
    public record Result(int exit, String out, String err) {
        public String all() {
            return out + err;
        }
    }

    public Berth(Path home) throws IOException {
        this.home = home;
        Files.createDirectories(home.resolve("deploy"));
    }

    public Berth jvm(String... flags) {
        jvm.addAll(List.of(flags));
        return this;
    }

    public Berth env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Writes conf/berth.properties. */
    public Berth settings(String... lines) throws IOException {
        return put("conf/berth.properties", String.join("\n", lines).getBytes(UTF_8));
    }

    public Berth appSettings(String app, String... lines) throws IOException {
        return put("conf/apps/" + app + ".properties", String.join("\n", lines).getBytes(UTF_8));
    }

    /** Puts a file into the home by rename. */
    public Berth put(String path, byte[] content) throws IOException {
        Path target = home.resolve(path);
        Files.createDirectories(target.getParent());
        Files.move(Files.write(Files.createTempFile(home, "staged", ""), content), target, ATOMIC_MOVE);
        return this;
    }

    /** Drops the app as NAME.war. */
    public Berth drop(String name, TestApp app) throws IOException {
        return put("deploy/" + name + ".war", app.zip());
    }

    /** Drops the app as a directory, by rename. */
    public Berth dropDirectory(String name, TestApp app) throws IOException {
        Path staging = Files.createTempDirectory(home, "staged");
        Path staged = app.writeTo(staging.resolve("new"));
        Path target = home.resolve("deploy").resolve(name);
        if (Files.exists(target)) {
            Files.move(target, staging.resolve("old"));
        }
        Files.move(staged, target);
        return this;
    }

    public Berth lib(String fileName, TestApp library) throws IOException {
        return put("lib/" + fileName, library.jar());
    }

    /** Starts Berth and waits until the drops found at start have settled. */
    public Berth start(String... arguments) throws IOException {
        launch(arguments);
        awaitLog("INFO ready");
        return this;
    }

    /** Starts Berth and waits only until it listens. Each start begins a new log. */
    public Berth launch(String... arguments) throws IOException {
        List<String> command = java();
        command.add("-Xlog:class+unload=info:file=\"" + home.resolve("unload.log") + "\"::filecount=0");
        command.addAll(jvm);
        command.addAll(List.of("-jar", JAR.toString(), "serve", "--home", home.toString()));
        command.addAll(List.of(arguments));
        for (String flag : List.of("--port", "--admin-port")) {
            if (!command.contains(flag)) {
                command.addAll(List.of(flag, "0"));
            }
        }
        process = builder(command)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("console.log").toFile())
                .start();
        port = logged(PORT);
        return this;
    }

    /** Runs a command against this home. */
    public Result cli(String... words) throws IOException, InterruptedException {
        return cliWithInput("", words);
    }

    public Result cliWithInput(String input, String... words) throws IOException, InterruptedException {
        List<String> withHome = new ArrayList<>(List.of(words));
        withHome.addAll(List.of("--home", home.toString()));
        return run(input, withHome);
    }

    /** Runs a command in this home, and does not name the home. */
    public Result cliWithoutHome(String... words) throws IOException, InterruptedException {
        return run("", List.of(words));
    }

    private Result run(String input, List<String> words) throws IOException, InterruptedException {
        List<String> command = java();
        command.addAll(jvm);
        command.addAll(List.of("-jar", JAR.toString()));
        command.addAll(words);
        Path out = Files.createTempFile(home, "out", "");
        Path err = Files.createTempFile(home, "err", "");
        Process child = builder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            try (var stdin = child.getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            assertThat(child.waitFor(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("%s ended", command)
                    .isTrue();
            return new Result(child.exitValue(), read(out), read(err));
        } finally {
            child.destroyForcibly();
        }
    }

    public int port() {
        return port;
    }

    public int adminPort() {
        return logged(ADMIN_PORT);
    }

    public long pid() {
        return process.pid();
    }

    /** Waits for the process to end by itself. */
    public int exitStatus() {
        return process.onExit().join().exitValue();
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    /** A request that follows no redirect and sends its path as written. */
    public RequestSpecification given() {
        return RestAssured.given()
                .baseUri("http://127.0.0.1")
                .port(port)
                .urlEncodingEnabled(false)
                .redirects()
                .follow(false);
    }

    public Response get(String path) {
        Response response = given().get(path);
        response.asByteArray(); // Reading the body releases the connection.
        return response;
    }

    /** The body of an answer that must be 200. */
    public String text(String path) {
        Response response = get(path);
        assertThat(response.statusCode()).as("status of %s", path).isEqualTo(200);
        return response.asString();
    }

    public void awaitText(String path, String expected) {
        await(() -> assertThat(text(path)).isEqualTo(expected));
    }

    public void awaitStatus(String path, int expected) {
        await(() -> assertThat(get(path).statusCode()).as("status of %s", path).isEqualTo(expected));
    }

    public String log() {
        return read(home.resolve("console.log"));
    }

    public void awaitLog(String... parts) {
        await(() -> assertThat(log()).contains(parts));
    }

    /** How often the JVM itself has logged the unloading of a class. */
    public long unloaded(String className) {
        return read(home.resolve("unload.log"))
                .lines()
                .filter(line -> line.contains("unloading class " + className + " "))
                .count();
    }

    /** Waits until the assertion holds. A failure shows Berth's log. */
    public void await(ThrowingRunnable assertion) {
        try {
            Awaitility.await()
                    .atMost(PATIENCE)
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(30))
                    .untilAsserted(() -> {
                        boolean running = process == null || process.isAlive();
                        try {
                            assertion.run();
                        } catch (AssertionError failure) {
                            if (running) {
                                throw failure;
                            }
                            throw new IllegalStateException("Berth has ended. Its log:\n" + log(), failure);
                        }
                    });
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(e.getMessage() + "\nBerth's log:\n" + log(), e);
        }
    }

    /** Sends SIGTERM and does not wait. */
    public void terminate() {
        process.destroy();
    }

    /** Sends SIGTERM and waits for the end. */
    public void stop() throws InterruptedException {
        terminate();
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("Berth ended; its log:%n%s", log())
                .isTrue();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }

    /**
     * These processes are short-lived, so the optimising compiler would only take time from them. Where containers
     * share /tmp, a JVM that keeps its counters there may find the file taken, and prints a warning.
     */
    private static List<String> java() {
        return new ArrayList<>(List.of(JAVA, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+PerfDisableSharedMem"));
    }

    private ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        // The developer's own settings must not reach it, and a JVM announces its option variables in a line.
        builder.environment().keySet().removeIf(name -> name.matches("BERTH_.*|\\w*JAVA\\w*_OPTIONS"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().putAll(environment);
        return builder;
    }

    private int logged(Pattern pattern) {
        await(() -> assertThat(log()).containsPattern(pattern));
        Matcher matcher = pattern.matcher(log());
        return matcher.find() ? Integer.parseInt(matcher.group(1)) : -1;
    }

    private static String read(Path file) {
        try {
            return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
