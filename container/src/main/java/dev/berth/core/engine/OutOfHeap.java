package dev.berth.core.engine;

import dev.berth.core.config.Refusal;

/** A start that has exhausted the heap. Its memory is free only once its loader has unloaded. */
public final class OutOfHeap extends Refusal {
    public OutOfHeap() {
        super(
                "Its start exhausted the heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB.",
                "Find what it fills the heap with, or raise -Xmx.");
    }

    public static boolean caused(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < 100; depth++, cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError && isOfHeap(String.valueOf(cause.getMessage()))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isOfHeap(String message) {
        return message.startsWith("Java heap space") || message.startsWith("GC overhead");
    }
}
