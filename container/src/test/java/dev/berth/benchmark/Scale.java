package dev.berth.benchmark;

/** With -Dscale=0.05, every count and duration shrinks to a twentieth, to try the benchmark itself. */
final class Scale {
    static final double FACTOR = Double.parseDouble(System.getProperty("scale", "1"));

    private Scale() {}

    static int count(int full) {
        return (int) Math.ceil(full * FACTOR);
    }

    static double seconds(double full) {
        return Math.max(1, full * FACTOR);
    }
}
