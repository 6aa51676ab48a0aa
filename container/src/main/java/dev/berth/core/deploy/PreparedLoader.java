package dev.berth.core.deploy;

import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A loader which one thread prepares until another takes it or it is closed. None of its classes is initialised. */
final class PreparedLoader implements AutoCloseable {
    final boolean parentFirst;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean isWanted;
    private @Nullable AppLoader loader;

    PreparedLoader(boolean parentFirst) {
        this.parentFirst = parentFirst;
    }

    /** Whoever takes or closes it meanwhile waits for one class at most. */
    synchronized void preload(AppLoader made, List<String> classNames) {
        loader = made;
        classNames.stream().takeWhile(name -> !isWanted).forEach(made::preload);
    }

    /** Whether it was taken or closed within that time. */
    boolean awaitEnd(Duration limit) {
        return ended.copy()
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Null where it has not been made yet, or not for such a generation. */
    @Nullable
    AppLoader take(String name, SharedLoader shared, boolean isParentFirst) {
        isWanted = true;
        synchronized (this) {
            AppLoader made = loader;
            boolean fits = made != null
                    && made.getName().equals(name)
                    && made.shared().equals(shared)
                    && parentFirst == isParentFirst;
            if (fits) {
                loader = null;
            }
            close();
            return fits ? made : null;
        }
    }

    @Override
    public void close() {
        isWanted = true;
        synchronized (this) {
            IOUtils.closeQuietly(loader);
            loader = null;
            ended.complete(true);
        }
    }
}
