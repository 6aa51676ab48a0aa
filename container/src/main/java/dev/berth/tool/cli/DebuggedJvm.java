package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs Berth again in a JVM with a debugger port, since a JVM can open one only as it starts. */
final class DebuggedJvm {
    private static final String AGENT = "-agentlib:jdwp=";
    private static final String IS_CHILD = "berth.ends-with-parent";

    private DebuggedJvm() {}

    static boolean isThisOne() {
        return flags().stream().anyMatch(flag -> flag.startsWith(AGENT));
    }

    /** Returns its exit status. */
    static int run(int port, List<String> arguments) throws IOException, InterruptedException, Refusal {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException | IllegalArgumentException e) {
            throw new Refusal(
                    "The debugger port " + port + " cannot be opened: " + e.getMessage() + ".",
                    "Choose another with --debug-port.");
        }
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags());
        command.add(AGENT + "transport=dt_socket,server=y,suspend=n,address=127.0.0.1:" + port);
        command.addAll(List.of("-D" + IS_CHILD + "=true", "-jar", System.getProperty("java.class.path")));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        // Their options are among the flags already.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        Process child = builder.start();
        var unused = Signals.onTermination().thenRun(child::destroy);
        return child.waitFor();
    }

    /** A parent that is killed cannot pass the signal on. */
    static void endWithParent(CompletableFuture<Void> signal) {
        if (Boolean.getBoolean(IS_CHILD)) {
            ProcessHandle.current().parent().ifPresent(parent -> {
                var unused = parent.onExit().thenRun(() -> signal.complete(null));
            });
        }
    }

    private static List<String> flags() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments();
    }
}
