package dev.berth.feature.sessions;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Words;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs the app's code for one attribute on another thread, so that one which hangs costs only itself.
 *
 * <p>The code runs in its generation's context: it expects its own context class loader, and a deserialised login looks
 * up its security handler there.
 */
final class AttributeCalls {
    private static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final WebAppContext context;
    private final @Nullable Duration limit;

    /** Each further hang of an attribute in one step halves its limit, or a thousand sessions would take hours. */
    private final Map<String, Long> shortenedLimits = new ConcurrentHashMap<>();

    /** Its threads end almost at once, since the app's code may leave thread-locals on them. */
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            20,
            TimeUnit.MILLISECONDS,
            new SynchronousQueue<>(),
            DaemonThreads.named("berth-attribute"));

    /** @param limit null to run the code on the calling thread, for as long as it takes */
    AttributeCalls(WebAppContext context, @Nullable Duration limit) {
        this.context = context;
        this.limit = limit;
    }

    /** @throws ExecutionException with what the code threw, or with a TimeoutException */
    <T> T call(String step, String name, String type, Callable<T> code) throws ExecutionException {
        FutureTask<T> task = new FutureTask<>(code);
        long nanos = limit == null ? 0 : limitFor(step, name, limit);
        Future<?> thread = CompletableFuture.completedFuture(null);
        if (limit == null || SessionCodec.isValueType(type)) {
            context.getContext().run(task);
        } else {
            thread = threads.submit(() -> context.getContext().run(task));
        }
        try {
            return getUninterruptibly(task, System.nanoTime() + nanos);
        } catch (TimeoutException e) {
            thread.cancel(true);
            shortenedLimits.put(step + " " + AttributeWarnings.kindOf(name), Math.max(SHORTEST_NANOS, nanos / 2));
            throw new ExecutionException(new TimeoutException("it hung for " + Words.time(Duration.ofNanos(nanos))));
        }
    }

    private long limitFor(String step, String name, Duration full) {
        return shortenedLimits.isEmpty()
                ? full.toNanos()
                : shortenedLimits.getOrDefault(step + " " + AttributeWarnings.kindOf(name), full.toNanos());
    }

    /** A request's thread may be interrupted at the end of a drain, which must not cost an attribute. */
    private static <T> T getUninterruptibly(Future<T> task, long end) throws ExecutionException, TimeoutException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return task.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
