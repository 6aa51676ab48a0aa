package dev.berth.unloading;

import dev.berth.config.Settings;
import java.net.URLClassLoader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** Sees each retired loader through its cures to its verdict. */
public final class Unloader implements AutoCloseable {
    private final Map<String, Retired> retired = new LinkedHashMap<>();
    private volatile Runnable threadLocalsDue = () -> {};

    public Unloader(Settings settings) {}

    /** Call right after the loader is made, before it runs any code. The app of lib/ is "shared". */
    public Tracked track(String app, int generation, URLClassLoader loader, IntSupplier classCount) {
        return new Tracked(this, app, generation, loader, classCount);
    }

    /** Oldest first: the latest unloaded loaders, and all that are pending or retained. */
    public synchronized List<Retired> retired() {
        return List.copyOf(retired.values());
    }

    /**
     * The hook must not block. It makes each pool thread, idle ones too, soon call {@link ThreadLocals#dropOwn} between
     * two jobs. It runs at each retirement, and again while a loader stays.
     */
    public void onThreadLocalsDue(Runnable hook) {
        threadLocalsDue = hook;
    }

    @Override
    public void close() {}

    void threadLocalsDue() {
        threadLocalsDue.run();
    }

    synchronized void note(Retired report) {
        retired.put(report.name(), report);
    }
}
