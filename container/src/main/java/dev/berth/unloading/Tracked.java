package dev.berth.unloading;

import dev.berth.problem.Log;
import dev.berth.problem.Words;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One loader, from its making to its verdict. It holds the loader only until {@link #retire}. */
public final class Tracked {
    private final String app;
    private final int generation;
    private final WeakReference<ClassLoader> watched;
    private final Unloader unloader;
    private @Nullable URLClassLoader loader;
    private IntSupplier classCount;

    Tracked(Unloader unloader, String app, int generation, URLClassLoader loader, IntSupplier classCount) {
        this.unloader = unloader;
        this.app = app;
        this.generation = generation;
        this.loader = loader;
        this.classCount = classCount;
        this.watched = new WeakReference<>(loader);
    }

    /**
     * Call once, after the app has stopped. Returns at once; on another thread Berth cures, closes the loader, runs
     * {@code afterClose} and completes the result. The verdict follows.
     */
    public CompletableFuture<Void> retire(Runnable afterClose) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        new Thread(() -> close(afterClose, closed)).start();
        return closed;
    }

    private void close(Runnable afterClose, CompletableFuture<Void> closed) {
        int classes = classCount.getAsInt();
        classCount = () -> classes;
        unloader.note(report(Verdict.PENDING));
        unloader.threadLocalsDue();
        try {
            if (loader != null) {
                loader.close();
            }
        } catch (IOException e) {
            Log.warn(app + "#" + generation + " has a jar that does not close: " + e);
        }
        loader = null;
        afterClose.run();
        closed.complete(null);
        new Thread(this::judge).start();
    }

    private void judge() {
        for (int round = 0; round < 10 && !watched.refersTo(null); round++) {
            java.util.concurrent.locks.LockSupport.parkNanos(200_000_000L * (round + 1));
            System.gc();
        }
        Retired report = report(watched.refersTo(null) ? Verdict.UNLOADED : Verdict.RETAINED);
        unloader.note(report);
        Log.info(report.name() + " " + report.verdict() + ": " + Words.count(report.classes(), "class"));
    }

    private Retired report(Verdict verdict) {
        return new Retired(app, generation, verdict, classCount.getAsInt(), List.of(), List.of(), -1, "", "");
    }
}
