package dev.berth.core.verdict;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import javax.management.JMException;
import javax.management.ObjectName;

/** Makes the JVM collect classes, as gently as its collector allows. */
final class GarbageCollection {
    private static final String INTERVAL = "G1PeriodicGCInterval";
    private static final Duration LONGEST = Duration.ofSeconds(4);
    private static final int CYCLES = 6;
    private static final int BALLAST_PIECE = 64 << 10;
    private static final long MOST_BALLAST = 64 << 20;

    private final HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    private final List<GarbageCollectorMXBean> young = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(each -> each.getName().equals("G1 Young Generation"))
            .toList();
    private long restUntil = System.nanoTime();

    /** Collects until the condition holds, or it has had a fair chance. Under G1 that takes no full collection. */
    void collect(BooleanSupplier done) throws InterruptedException {
        if (done.getAsBoolean()) {
            return;
        }
        // However fast redeploys come, collecting for them takes only a share of the time.
        while (System.nanoTime() - restUntil < 0 && !Metaspace.isTight()) {
            Thread.sleep(20);
        }
        if (young.isEmpty()) {
            long began = System.nanoTime();
            collectFully();
            restUntil = System.nanoTime() + Math.min(4 * (System.nanoTime() - began), LONGEST.toNanos());
        } else {
            cycle(done);
        }
    }

    /** Tells whether a collection did run: with some flags or collectors, none does. */
    boolean collectFully() {
        Reference<Object> witness = new WeakReference<>(new Object());
        if (Boolean.parseBoolean(flags.getVMOption("DisableExplicitGC").getValue())) {
            runDiagnosticCommand();
        } else {
            System.gc();
        }
        return witness.refersTo(null);
    }

    /**
     * Runs concurrent cycles, by turning on G1's periodic collection: that is the only way to ask for one, and G1 checks
     * it once a second. A cycle counts every young object as live, so the app's last objects hold its loader until two
     * pauses have moved them to the old generation.
     */
    private void cycle(BooleanSupplier done) throws InterruptedException {
        String usual = flags.getVMOption(INTERVAL).getValue();
        long end = System.nanoTime() + LONGEST.toNanos();
        long first = pauses();
        byte[][] ballast = ballast();
        flags.setVMOption(INTERVAL, "10");
        try {
            while (!done.getAsBoolean() && pauses() < first + CYCLES && System.nanoTime() - end < 0) {
                Thread.sleep(2);
                if (pauses() > first) {
                    Arrays.fill(ballast, null);
                }
            }
        } finally {
            flags.setVMOption(INTERVAL, usual);
        }
    }

    /** Arrays that fill half of the survivor space, which makes G1 promote objects after one pause and not after 15. */
    private static byte[][] ballast() {
        long youngSize = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().matches("G1 (Eden|Survivor) Space"))
                .map(MemoryPoolMXBean::getUsage)
                .mapToLong(MemoryUsage::getCommitted)
                .sum();
        long size = youngSize / 14 + (1 << 20);
        return new byte[size > Math.min(MOST_BALLAST, Heap.free() / 4) ? 0 : (int) (size / BALLAST_PIECE)]
                [BALLAST_PIECE];
    }

    private long pauses() {
        return young.get(0).getCollectionCount();
    }

    /** What jcmd calls GC.run, which the flag does not disable. */
    private static void runDiagnosticCommand() {
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
        } catch (JMException e) {
            throw new IllegalStateException("the JVM takes no request to collect", e);
        }
    }
}
