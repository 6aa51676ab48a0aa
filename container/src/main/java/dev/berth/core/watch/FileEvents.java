package dev.berth.core.watch;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.berth.core.config.Log;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** File events for many folders, through one watch service. A lost event only delays a change until the next scan. */
final class FileEvents {
    private final @Nullable WatchService service;
    private final Map<WatchKey, Set<Subscription>> subscriptions = new HashMap<>();

    FileEvents(boolean wanted) {
        service = wanted ? open() : null;
    }

    /** Waits for events, and returns the folders that have any. */
    List<WatchKey> await(long millis) throws InterruptedException {
        List<WatchKey> keys = new ArrayList<>();
        if (service == null) {
            Thread.sleep(millis);
            return keys;
        }
        for (WatchKey key = service.poll(millis, MILLISECONDS); key != null; key = service.poll()) {
            keys.add(key);
        }
        return keys;
    }

    void deliver(WatchKey key) {
        for (WatchEvent<?> event : key.pollEvents()) {
            Path name = event.context() instanceof Path path ? path : null;
            subscriptions.getOrDefault(key, Set.of()).forEach(subscription -> subscription.wake.accept(name));
        }
        key.reset();
    }

    void close() {
        try {
            if (service != null) {
                service.close();
            }
        } catch (IOException e) {
            Log.warn("File events did not end: " + e);
        }
    }

    private static @Nullable WatchService open() {
        try {
            return FileSystems.getDefault().newWatchService();
        } catch (IOException e) {
            Log.warn("There are no file events, so changes are noticed only by scanning: " + e.getMessage());
            return null;
        }
    }

    /** The folders that one subscriber watches. Through symbolic links, two subscribers can share a folder. */
    final class Subscription {
        private final Consumer<@Nullable Path> wake;
        private Map<FileStamp, WatchKey> before = new HashMap<>();
        private Map<FileStamp, WatchKey> current = new HashMap<>();

        /** The callback gets the name that changed, or null after an overflow. */
        Subscription(Consumer<@Nullable Path> wake) {
            this.wake = wake;
        }

        void add(Path folder) {
            try {
                add(folder, FileStamp.of(folder));
            } catch (IOException absent) {
                // The next scan tries again.
            }
        }

        void add(Path folder, FileStamp stamp) {
            WatchKey key = before.get(stamp.identity());
            try {
                if (service != null && (key == null || !key.isValid())) {
                    key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
                    subscriptions.computeIfAbsent(key, k -> new HashSet<>()).add(this);
                }
                if (key != null) {
                    current.put(stamp.identity(), key);
                }
            } catch (IOException noMoreWatches) {
                // Scanning still covers the folder.
            }
        }

        /** Stops watching each folder that was not added again since the last call. */
        void cancelOthers() {
            Set<WatchKey> kept = new HashSet<>(current.values());
            for (WatchKey key : before.values()) {
                Set<Subscription> subscribers = subscriptions.get(key);
                if (!kept.contains(key) && subscribers != null && subscribers.remove(this) && subscribers.isEmpty()) {
                    subscriptions.remove(key);
                    key.cancel();
                }
            }
            before = current;
            current = new HashMap<>();
        }
    }
}
