package dev.berth.core.verdict;

import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;

/** The room that classes take, and whether retained loaders are using it up. */
public final class Metaspace {
    private static final long MIB = 1 << 20;
    /** Without a cap it is the machine's memory that runs out, so the warning comes at this much waste. */
    private static final long MUCH = 128 * MIB;

    private Metaspace() {}

    static boolean isTight() {
        MemoryUsage usage = usage();
        return usage.getMax() > 0 && usage.getCommitted() > usage.getMax() * 3 / 4;
    }

    /** Whether, with a margin, there is room for this share of what is in use now. */
    static boolean hasRoomFor(double share) {
        MemoryUsage usage = usage();
        return usage.getMax() < 0 || usage.getMax() - usage.getUsed() > 1.25 * share * usage.getUsed();
    }

    /** The JVM does not tell what one loader takes, so its share is estimated from its number of classes. */
    static void warnIfShort(List<RetiredLoader> retained) {
        MemoryUsage usage = usage();
        long perClass =
                usage.getUsed() / ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
        long wasted =
                perClass * retained.stream().mapToLong(RetiredLoader::classes).sum();
        boolean capped = usage.getMax() > 0;
        boolean fewMoreFit = capped && usage.getMax() - usage.getCommitted() < 4 * wasted / retained.size();
        if (fewMoreFit || isTight() || wasted > MUCH) {
            Log.warn(
                    "Metaspace is filling up: " + usage.getCommitted() / MIB
                            + (capped ? " of " + usage.getMax() / MIB : "") + " MiB in use, about " + wasted / MIB
                            + " MiB of it by " + Words.count(retained.size(), "retained loader"),
                    "Mend what berth leaks shows, or restart Berth before a redeploy runs out of memory.");
        }
    }

    public static MemoryUsage usage() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace"))
                .map(MemoryPoolMXBean::getUsage)
                .findFirst()
                .orElse(new MemoryUsage(0, 0, 0, -1));
    }
}
