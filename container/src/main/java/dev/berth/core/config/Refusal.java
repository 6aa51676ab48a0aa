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

    public Problem problem() {
        return problem;
    }
}
