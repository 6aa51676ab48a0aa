package dev.berth.core.config;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** The manifest's launcher agent. It runs before every command, so it only keeps what the JVM hands it. */
public final class Agent {
    private static volatile @Nullable Instrumentation instrumentation;

    private Agent() {}

    public static void agentmain(String arguments, Instrumentation given) {
        instrumentation = given;
    }

    public static Instrumentation instrumentation() {
        Instrumentation given = instrumentation;
        if (given == null) {
            throw new IllegalStateException("Berth must be started by java -jar berth.jar.");
        }
        return given;
    }
}
