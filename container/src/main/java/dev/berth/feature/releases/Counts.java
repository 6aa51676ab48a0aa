package dev.berth.feature.releases;

import dev.berth.core.config.Words;

/** Some requests, and how many of them ended with a 5xx. */
record Counts(long requests, long errors) {
    static final Counts NONE = new Counts(0, 0);

    /** Fewer errors than this are no evidence. */
    private static final int FEW_ERRORS = 10;

    /** How much of the way to double, or to 100%, a share may rise before it is worse. */
    private static final double RISE = 0.25;
    /** What a share may rise beyond that. */
    private static final double MARGIN = 0.02;

    Counts plus(Counts other) {
        return new Counts(requests + other.requests, errors + other.errors);
    }

    Counts minus(Counts other) {
        return new Counts(requests - other.requests, errors - other.errors);
    }

    double share() {
        return requests == 0 ? 0 : (double) errors / requests;
    }

    boolean mostlyErrors() {
        return errors >= FEW_ERRORS && share() > 0.5;
    }

    /** Whether it is worse even if chance has added to these errors, and has taken from those of the other. */
    boolean isClearlyWorseThan(Counts other) {
        return errors >= FEW_ERRORS && lowestLikelyShare() > other.limit();
    }

    /** This is a lower bar, so that an alarm does not come and go. */
    boolean isWorseThan(Counts other) {
        return share() > other.limit();
    }

    /**
     * The share above which another is worse. It allows two standard deviations for chance, and so nothing where there was
     * no error. Near 100% there is less room, so the rise is bounded by what is left.
     */
    private double limit() {
        // One error in one request does not show that all fail.
        long sample = Math.max(requests, FEW_ERRORS);
        double share = (double) errors / sample;
        double high = share + 2 * Math.sqrt(share * (1 - share) / sample);
        return high + Math.min(high, 1 - high) * RISE + MARGIN;
    }

    /** Wilson's lower bound. Three standard deviations, since a generation is judged again and again. */
    private double lowestLikelyShare() {
        double deviations = 3;
        double squared = deviations * deviations;
        double spread = deviations * Math.sqrt(errors * (1 - share()) + squared / 4);
        return (errors + squared / 2 - spread) / (requests + squared);
    }

    @Override
    public String toString() {
        return Words.countOf(errors, requests, "request");
    }
}
