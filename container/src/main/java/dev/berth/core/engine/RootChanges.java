package dev.berth.core.engine;

import java.util.concurrent.atomic.AtomicInteger;

/** Tells whatever caches a generation's files when they may have changed. */
public final class RootChanges {
    private final AtomicInteger edits = new AtomicInteger();
    private volatile boolean appIsObserved;
    private volatile boolean appMayWrite;

    /** How often Berth has edited static files or pages in place. */
    public int edits() {
        return edits.get();
    }

    public void edited() {
        edits.incrementAndGet();
    }

    /** Whoever calls this, before the start, undertakes to call {@link #noteWrite}. */
    public void observeApp() {
        appIsObserved = true;
    }

    /** The app has changed something under its root, or has started something that could do so unseen. */
    public void noteWrite() {
        appMayWrite = true;
    }

    public boolean appMayWrite() {
        return appMayWrite || !appIsObserved;
    }
}
