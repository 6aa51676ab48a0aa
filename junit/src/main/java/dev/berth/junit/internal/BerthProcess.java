package dev.berth.junit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of Berth's jar, on the JDK that runs the test. It ends with this JVM at the latest. */
public final class BerthProcess implements AutoCloseable {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Pattern PORT = Pattern.compile("Berth listens on https?://[^/]*:(\\d+)/");
    private static final Pattern ADMIN_PORT = Pattern.compile("the admin port is https?://\\S*:(\\d+);");
    private static final long POLL_MILLIS = 10;

    private final Process process;
    private final Guard guard;
    private final Path log;
    private final Duration patience;

    /** What a command printed, with its exit status. */
    public record Result(int exit, String out, String err) {
        public String all() {
            return out + err;
        }
    }

    /**
     * How the jar is run.
     *
     * @param folder the working directory, which also gets the files for a command's output
     * @param patience the longest wait for a command, or for a line of the log
     */
    public record Launcher(
            Path jar, Path folder, List<String> jvmOptions, Map<String, String> environment, Duration patience) {

        /** Closing the process closes the guard. */
        public BerthProcess start(List<String> arguments, Path log, Guard guard) throws IOException {
            try {
                return new BerthProcess(
                        builder(arguments)
                                .redirectErrorStream(true)
                                .redirectOutput(log.toFile())
                                .start(),
                        guard,
                        log,
                        patience);
            } catch (IOException e) {
                guard.close();
                throw e;
            }
        }

        /** For a command that runs beside a server, whose options may open a port. */
        public Launcher withoutJvmOptions() {
            return new Launcher(jar, folder, List.of(), environment, patience);
        }

        /** Runs a command to its end. */
        public Result run(List<String> arguments, String input) throws IOException, InterruptedException {
            Path out = Files.createTempFile(folder, "out", "");
            Path err = Files.createTempFile(folder, "err", "");
            ProcessBuilder builder =
                    builder(arguments).redirectOutput(out.toFile()).redirectError(err.toFile());
            try (Guard guard = new Guard(null);
                    BerthProcess command = new BerthProcess(builder.start(), guard, out, patience)) {
                try (OutputStream stdin = command.input()) {
                    stdin.write(input.getBytes(UTF_8));
                }
                return new Result(command.awaitExit(), read(out), read(err));
            }
        }

        private ProcessBuilder builder(List<String> arguments) {
            // Such a JVM lives too briefly for the optimising compiler to pay. A killed one would leave its counters in
            // /tmp.
            List<String> command =
                    new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1", "-XX:+PerfDisableSharedMem"));
            command.addAll(jvmOptions);
            command.addAll(List.of("-jar", jar.toString()));
            command.addAll(arguments);
            ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
            // The developer's own settings must not reach it, nor a debugger's port that is meant for the test.
            builder.environment().keySet().removeIf(name -> name.matches("BERTH_.*|\\w*JAVA\\w*_OPTIONS"));
            builder.environment().putAll(environment);
            return builder;
        }
    }

    private BerthProcess(Process process, Guard guard, Path log, Duration patience) {
        this.process = process;
        this.guard = guard;
        this.log = log;
        this.patience = patience;
        guard.watch(process);
    }

    /** Waits until it listens. */
    public int port() {
        return awaitLogged(PORT);
    }

    public int adminPort() {
        return awaitLogged(ADMIN_PORT);
    }

    public String log() {
        return read(log);
    }

    public OutputStream input() {
        return process.getOutputStream();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public int awaitExit() throws InterruptedException {
        if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new AssertionError("Berth has not ended after " + patience.toSeconds() + " s. Its log:\n" + log());
        }
        return process.exitValue();
    }

    /** Kills it, with the processes that its apps have started, and waits for the end. */
    @Override
    public void close() throws IOException {
        try (guard) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    public static String read(Path file) {
        try {
            return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int awaitLogged(Pattern port) {
        long end = System.nanoTime() + patience.toNanos();
        while (true) {
            boolean mayStillLog = process.isAlive()
                    && System.nanoTime() - end < 0
                    && !Thread.currentThread().isInterrupted();
            Matcher line = port.matcher(log());
            if (line.find()) {
                return Integer.parseInt(line.group(1));
            }
            if (!mayStillLog) {
                throw new IllegalStateException("Berth did not start. Its log:\n" + log());
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        }
    }
}
