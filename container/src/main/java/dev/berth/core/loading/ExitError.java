package dev.berth.core.loading;

/** Is thrown where an app would have ended the JVM. It unwinds the calling thread, which expects never to go on. */
public final class ExitError extends Error {
    public static final String ADVICE = "Throw an exception there instead.";

    private final int status;

    /** The call is written as in source, such as {@code System.exit(1)}. */
    public ExitError(String call, int status) {
        super("it called " + call + ", which would have ended every app");
        this.status = status;
    }

    public int status() {
        return status;
    }
}
