package dev.berth.core.config;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/** Berth's own threads. They inherit no thread-local and no context class loader, since either could leak an app. */
public final class DaemonThreads {
    private static final long PATIENCE_NANOS = 30_000_000_000L;

    private DaemonThreads() {}

    /** Waits where the heap or the system has no room for a thread, since others wait for what the task does. */
    public static Thread start(String name, Runnable task) {
        long began = System.nanoTime();
        while (true) {
            try {
                Thread thread = create(name, task);
                thread.start();
                return thread;
            } catch (OutOfMemoryError e) {
                if (System.nanoTime() - began > PATIENCE_NANOS) {
                    Faults.giveUp("it has been unable to start a thread for half a minute");
                    throw e;
                }
                LockSupport.parkNanos(100_000_000);
            }
        }
    }

    public static ThreadFactory named(String name) {
        return task -> create(name, task);
    }

    /** One thread for housekeeping. After a shutdown it drops the tasks that are not yet due, and any new ones. */
    public static ScheduledThreadPoolExecutor scheduler(String name) {
        var executor = new ScheduledThreadPoolExecutor(1, named(name), new ThreadPoolExecutor.DiscardPolicy());
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return executor;
    }

    private static Thread create(String name, Runnable task) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
        thread.setDaemon(true);
        return thread;
    }
}
