package dev.berth.junit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A shell that outlives this JVM by a moment, to kill a process with its descendants, and to delete a folder. It waits for the end of its input,
 * which also comes where the JVM is killed and runs no shutdown hook.
 */
public final class Guard implements AutoCloseable {
    private static final String SCRIPT = """
            trap '' HUP INT TERM
            tree() { echo "$1"; for child in $(pgrep -P "$1"); do tree "$child"; done; }
            while read -r line; do pid=$line; done
            [ -z "$pid" ] || kill -9 $(tree "$pid")
            [ -z "$1" ] || for try in 1 2 3; do rm -rf -- "$1" && break; chmod -R u+rwx "$1"; sleep 1; done
            """;

    /** In a session of its own, it survives a signal to the whole process group. macOS has no setsid. */
    private static final String DETACH = "exec $(command -v setsid) sh -c \"$1\" berth-guard \"$2\"";

    private final Process shell;
    private @Nullable Process watched;

    /** Guards the folder, if there is one, and no process yet. */
    public Guard(@Nullable Path folder) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder("sh", "-c", DETACH, "sh", SCRIPT, folder == null ? "" : folder.toString());
        builder.environment().remove("pid");
        shell = builder.redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD)
                .start();
    }

    /** Takes the place of any earlier process. It is forgotten as it ends, since its id may then be given to another. */
    public synchronized void watch(Process process) {
        send(Long.toString(process.pid()));
        watched = process;
        var unused = process.onExit().thenAccept(this::forget);
    }

    /** Returns once the process and the folder are gone. */
    @Override
    public void close() throws IOException {
        synchronized (this) {
            if (watched != null && !watched.isAlive()) {
                forget(watched);
            }
            watched = null;
            shell.getOutputStream().close();
        }
        shell.onExit().join();
    }

    private synchronized void forget(Process ended) {
        if (ended.equals(watched)) {
            watched = null;
            send("");
        }
    }

    private void send(String line) {
        try {
            OutputStream input = shell.getOutputStream();
            input.write((line + "\n").getBytes(UTF_8));
            input.flush();
        } catch (IOException e) {
            throw new UncheckedIOException("The process that clears up after Berth has ended.", e);
        }
    }
}
