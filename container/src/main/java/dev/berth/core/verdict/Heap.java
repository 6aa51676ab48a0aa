package dev.berth.core.verdict;

/** The room on the heap, and a reserve with which Berth can still retire an app that has taken all the rest. */
public final class Heap {
    private static final int MIB = 1 << 20;
    private static final Runtime RUNTIME = Runtime.getRuntime();
    private static final byte[] NO_RESERVE = new byte[0];

    private static volatile byte[] reserve = NO_RESERVE;

    /** Written so that the compiler cannot leave the allocation out. */
    @SuppressWarnings("UnusedVariable")
    private static volatile byte[] probe = NO_RESERVE;

    private Heap() {}

    /** Garbage counts as used. */
    public static long free() {
        return RUNTIME.maxMemory() - RUNTIME.totalMemory() + RUNTIME.freeMemory();
    }

    /** Whether not even a collection makes room. It needs no heap itself, and costs nothing while there is room. */
    public static boolean isExhausted() {
        try {
            if (looksFull()) {
                probe = new byte[2 * MIB];
                probe = NO_RESERVE;
            }
            return false;
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    /** Whether it is full, if only of garbage. This needs no heap, and starts no collection. */
    public static boolean looksFull() {
        return free() < Math.max(8 * MIB, RUNTIME.maxMemory() / 20);
    }

    /** Whether less than a tenth is free, even after a collection. */
    public static boolean isNineTenthsFull() {
        long tenth = RUNTIME.maxMemory() / 10;
        return free() < tenth && new GarbageCollection().collectFully() && free() < tenth;
    }

    /** The reserve grows only once the heap is well in use, so that a small server pays little for it. */
    public static void keepReserve() {
        long max = RUNTIME.maxMemory();
        long size = Math.min(Math.max(3 * MIB, max / 32), free() < max * 3 / 4 ? 48 * MIB : 3 * MIB);
        try {
            if (reserve.length < size && free() > 8 * size) {
                reserve = new byte[(int) size];
            }
        } catch (OutOfMemoryError filledMeanwhile) {
            // The smaller one stays.
        }
    }

    public static void releaseReserve() {
        reserve = NO_RESERVE;
    }
}
