package dev.berth.core.engine;

import dev.berth.core.config.Refusal;
import dev.berth.core.loading.AppLoader;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Why a generation did not start, as text only. */
public final class StartFailure extends Refusal {
    private final String trace;

    private final boolean mayComeFromOverlap;

    private StartFailure(StartDiagnosis diagnosis, String trace) {
        super(diagnosis.problem());
        this.mayComeFromOverlap = diagnosis.mayComeFromOverlap();
        this.trace = trace;
    }

    static StartFailure of(Throwable thrown, AppLoader loader) {
        return new StartFailure(new StartDiagnosis(thrown, loader), trace(thrown));
    }

    static String trace(Throwable thrown) {
        return ExceptionUtils.getStackTrace(thrown);
    }

    /** Whether the same version might start with no other generation running. */
    public boolean mayComeFromOverlap() {
        return mayComeFromOverlap;
    }

    /** The stack trace, with its causes. */
    public String trace() {
        return trace;
    }
}
