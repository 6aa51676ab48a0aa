package dev.berth.engine;

import dev.berth.problem.Problem;
import dev.berth.problem.Refusal;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Why a generation did not start, as text only. */
public final class StartFailure extends Refusal {
    private final boolean clash;
    private final String trace;

    StartFailure(Throwable thrown) {
        super(new Problem(thrown + ".", "Mend the app and drop it again."));
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        this.trace = text.toString();
        this.clash = trace.contains("BindException") || trace.contains("OverlappingFileLockException");
    }

    /** Whether it failed on something that only one generation can have: a lock, port, MBean name or native library. */
    public boolean clash() {
        return clash;
    }

    /** The stack trace, with its causes. */
    public String trace() {
        return trace;
    }
}
