package dev.berth.core.config;

/** Berth declines to do something. It has no cause, since an app's Throwable would hold the app's loader. */
public class Refusal extends Exception {
    private final Problem problem;

    /** Both parts are whole sentences. */
    public Refusal(String what, String action) {
        this(new Problem(what, action));
    }

    public Refusal(Problem problem) {
        super(problem.toString(), null, false, false);
        this.problem = problem;
    }

    /** For a bug in Berth, or an Error such as a full heap. This logs the stack trace, which the refusal cannot keep. */
    public static Refusal ofFault(Throwable fault) {
        Faults.check(fault);
        Log.error("a deployment failed inside Berth", fault);
        return new Refusal("Berth itself failed: " + fault + ".", "See its log.");
    }

    public Problem problem() {
        return problem;
    }
}
