package dev.berth.core.engine;

import java.util.concurrent.atomic.AtomicInteger;

/** Tells whatever caches a generation's files when they may have changed. */
public final class RootChanges {
    private final AtomicInteger edits = new AtomicInteger();

    /** True from the first write, and also where nothing reports the app's writes. */
    private volatile boolean appMayWrite = true;

    /** How often Berth has edited static files or pages in place. */
    public int edits() {
        return edits.get();
    }

    public void noteEdit() {
        edits.incrementAndGet();
    }

    /** Call this before the app starts, and only if its writes will be reported through {@link #noteWrite}. */
    public void trackWrites() {
        appMayWrite = false;
    }

    /** The app has changed something under its root, or has started something that could do so unseen. */
    public void noteWrite() {
        appMayWrite = true;
    }

    public boolean appMayWrite() {
        return appMayWrite;
    }
}
