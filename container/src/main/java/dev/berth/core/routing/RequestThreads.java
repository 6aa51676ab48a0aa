package dev.berth.core.routing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The threads that all apps share. They inherit nothing from an app, and keep nothing of a retired one. */
final class RequestThreads extends QueuedThreadPool {
    private static final long IDLE_CHECK = MILLISECONDS.toNanos(400);

    static {
        // Jetty needs this only to pad its queues. To find it out, it would start JMX, which takes a tenth of a second.
        System.getProperties().putIfAbsent("org.eclipse.jetty.util.referencesPerCacheLine", "16");
    }

    private final ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final AtomicInteger epoch = new AtomicInteger();
    private final AtomicInteger threadNumbers = new AtomicInteger();
    private volatile Runnable cleanUp = () -> {};

    RequestThreads(int maximum) {
        // No reserved threads: one of those serves request after request in one job, so it is never between two.
        super(maximum, Math.min(8, maximum), 60_000, 0, new JobQueue(), null);
        setName("berth-request");
    }

    /** Has each thread run the task once, as soon as it is between two jobs. */
    void runBetweenJobs(Runnable task) {
        cleanUp = task;
        epoch.incrementAndGet();
    }

    /** Interrupts the threads that are inside the app with this loader, and no other. */
    void interruptInside(ClassLoader loader) {
        Thread[] threads = new Thread[2 * group.activeCount()];
        for (int i = group.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] instanceof Worker worker) {
                worker.interruptInside(loader);
            }
        }
    }

    /**
     * The pool grows during requests. On Java 17 a new thread inherits the access control context of the stack that
     * makes it, which would hold the app's loader.
     */
    @Override
    @SuppressWarnings("removal")
    public Thread newThread(Runnable runner) {
        return AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new Worker(runner));
    }

    @Override
    protected void runJob(Runnable job) {
        cleanUpIfDue();
        super.runJob(job);
    }

    private static void cleanUpIfDue() {
        if (Thread.currentThread() instanceof Worker worker) {
            worker.cleanUpIfDue();
        }
    }

    private final class Worker extends Thread {
        private final Object lock = new Object();
        private int cleanedEpoch = epoch.get();
        private boolean interruptedByDrain;

        Worker(Runnable runner) {
            super(group, runner, "berth-request-" + threadNumbers.incrementAndGet(), 0, false);
            setDaemon(true);
            super.setContextClassLoader(RequestThreads.class.getClassLoader());
        }

        void cleanUpIfDue() {
            int now = epoch.get();
            if (cleanedEpoch != now) {
                cleanedEpoch = now;
                cleanUp.run();
                setContextClassLoader(RequestThreads.class.getClassLoader());
            }
        }

        void interruptInside(ClassLoader loader) {
            synchronized (lock) {
                if (getContextClassLoader() == loader) {
                    interruptedByDrain = true;
                    interrupt();
                }
            }
        }

        /** Jetty calls this on entering and on leaving an app, so an interrupt meant for one never reaches the next. */
        @Override
        public void setContextClassLoader(@Nullable ClassLoader loader) {
            synchronized (lock) {
                super.setContextClassLoader(loader);
                if (interruptedByDrain && loader == RequestThreads.class.getClassLoader()) {
                    interruptedByDrain = false;
                    var unused = Thread.interrupted();
                }
            }
        }
    }

    /** Idle threads wait here, so this is where they notice a new epoch. */
    private static final class JobQueue extends BlockingArrayQueue<Runnable> {
        @Override
        public @Nullable Runnable poll(long time, TimeUnit unit) throws InterruptedException {
            Runnable job = null;
            for (long left = unit.toNanos(time); job == null && left > 0; left -= IDLE_CHECK) {
                cleanUpIfDue();
                job = super.poll(Math.min(left, IDLE_CHECK), NANOSECONDS);
            }
            return job;
        }
    }
}
