package dev.berth.core.deploy;

import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.snapshot.Root;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A loader and a copy of its files, which one thread prepares until another takes it or it is closed. None of its classes is initialised. */
final class PreparedLoader implements AutoCloseable {
    final boolean parentFirst;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean isWanted;
    private @Nullable AppLoader loader;
    private @Nullable Closeable files;

    PreparedLoader(boolean parentFirst) {
        this.parentFirst = parentFirst;
    }

    /** Returns the folder that the generation is expected to run in. */
    synchronized Optional<Path> copyFiles(IOSupplier<Optional<Root.Next>> copier) throws IOException {
        Optional<Root.Next> next = isWanted ? Optional.empty() : copier.get();
        files = next.map(Root.Next::copy).orElse(null);
        return next.map(Root.Next::dir);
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
            IOUtils.closeQuietly(loader, files);
            loader = null;
            ended.complete(true);
        }
    }
}
