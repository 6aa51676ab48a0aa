package dev.berth.e2e;

import static org.junit.jupiter.api.Assumptions.abort;

/** What a test needs from the machine, such as a program. */
public final class Prerequisites {
    private static final String NEED_ALL = "BERTH_TESTS_NEED_ALL";

    private Prerequisites() {}

    /** Where the need is not met, skips the test and says why, or fails it if BERTH_TESTS_NEED_ALL is set. */
    public static void require(boolean met, String whatIsMissing) {
        if (met) {
            return;
        }
        if (System.getenv(NEED_ALL) != null) {
            throw new AssertionError(NEED_ALL + " is set, but " + whatIsMissing);
        }
        System.err.println("Skipping: " + whatIsMissing);
        abort(whatIsMissing);
    }
}
