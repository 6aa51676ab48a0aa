package dev.berth.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.junit.internal.BerthProcess;
import dev.berth.junit.internal.BerthProcess.Result;
import dev.berth.junit.internal.Guard;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** The built jar in a process and a home of its own, on ports that the system chooses. */
public final class Berth implements AutoCloseable {
    public static final Path JAR = Path.of("target/berth.jar").toAbsolutePath();
    public static final String JAVA = BerthProcess.JAVA;

    /** Generous, since only a failing test waits this long. -Dpatience=SECONDS changes it. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 90));

    public final Path home;
    private final List<String> jvm = new ArrayList<>(List.of("-Xmx512m"));
    private final Map<String, String> environment = new HashMap<>(Map.of("LC_ALL", "C.UTF-8"));
    private BerthProcess process;
    private int port;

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
        List<String> command = new ArrayList<>(List.of("serve", "--home", home.toString()));
        command.addAll(List.of(arguments));
        return launchIn(home, command);
    }

    /** The same for any command that serves, in any folder. */
    public Berth launchIn(Path folder, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(arguments);
        for (String flag : List.of("--port", "--admin-port")) {
            if (!command.contains(flag)) {
                command.addAll(List.of(flag, "0"));
            }
        }
        List<String> options = new ArrayList<>(jvm);
        options.add("-Xlog:class+unload=info:file=\"" + home.resolve("unload.log") + "\"::filecount=0");
        kill();
        process = launcher(folder, options).start(command, home.resolve("console.log"), new Guard(null));
        port = process.port();
        return this;
    }

    public void pressEnter() throws IOException {
        process.input().write('\n');
        process.input().flush();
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
        return launcher(home, jvm).run(words, input);
    }

    public int port() {
        return port;
    }

    public int adminPort() {
        return process.adminPort();
    }

    public long pid() {
        return process.handle().pid();
    }

    /** Waits for the process to end by itself. */
    public int exitStatus() throws InterruptedException {
        return process.awaitExit();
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
        return BerthProcess.read(home.resolve("console.log"));
    }

    public void awaitLog(String... parts) {
        await(() -> assertThat(log()).contains(parts));
    }

    /** How often the JVM itself has logged the unloading of a class. */
    public long unloaded(String className) {
        return BerthProcess.read(home.resolve("unload.log"))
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
        process.handle().destroy();
    }

    /** Sends SIGTERM and waits for the end. */
    public void stop() throws InterruptedException {
        terminate();
        process.awaitExit();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        if (process != null) {
            Uncheck.run(process::close);
        }
    }

    @Override
    public void close() {
        kill();
    }

    private BerthProcess.Launcher launcher(Path folder, List<String> options) {
        return new BerthProcess.Launcher(JAR, folder, options, environment, PATIENCE.multipliedBy(2));
    }
}
