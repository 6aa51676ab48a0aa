package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Words;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.snapshot.LibCopy;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.verdict.Tracked;
import dev.berth.core.verdict.Unloader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The loaders of lib/: the current one, and earlier ones until the last generation below them has retired. */
final class SharedLoaders {
    private final SnapshotStore store;
    private final Settings settings;
    private final Unloader unloader;
    private final Map<SharedLoader, Use> open = new LinkedHashMap<>();
    private final Object renewal = new Object();
    private int number;
    private SharedLoader current;

    private static final class Use {
        final LibCopy libraries;
        final Tracked tracked;
        /** Its generations, plus one while it is current. */
        int users = 1;

        Use(LibCopy libraries, Tracked tracked) {
            this.libraries = libraries;
            this.tracked = tracked;
        }
    }

    SharedLoaders(SnapshotStore store, Settings settings, Unloader unloader) {
        this.store = store;
        this.settings = settings;
        this.unloader = unloader;
        LibCopy libraries = store.takeLibOrLastGood();
        current = new SharedLoader("shared#" + ++number, libraries.jars(), settings);
        open.put(current, new Use(libraries, unloader.track("shared", number, current, current::classCount)));
    }

    /** Looks at lib/ again, and tells whether that made a new loader. */
    boolean renew() {
        synchronized (renewal) {
            try {
                return adopt(store.takeLib());
            } catch (Refusal refusal) {
                Log.warn(
                        "lib/ refused; the apps keep their shared loader. "
                                + refusal.problem().what(),
                        refusal.problem().action());
                return false;
            }
        }
    }

    private synchronized boolean adopt(LibCopy libraries) {
        if (libraries.id().equals(use(current).libraries.id())) {
            libraries.close();
            return false;
        }
        SharedLoader before = current;
        current = new SharedLoader("shared#" + ++number, libraries.jars(), settings);
        open.put(current, new Use(libraries, unloader.track("shared", number, current, current::classCount)));
        Log.info(current.getName() + " has " + Words.count(libraries.jars().size(), "jar")
                + " from lib/; the apps move to it");
        release(before);
        return true;
    }

    synchronized SharedLoader acquire() {
        use(current).users++;
        return current;
    }

    synchronized void release(SharedLoader loader) {
        Use use = use(loader);
        if (--use.users == 0) {
            open.remove(loader);
            var unused = use.tracked.retire(use.libraries::close);
        }
    }

    synchronized String currentName() {
        return current.getName();
    }

    synchronized List<LoaderStatus> status() {
        return open.keySet().stream()
                .map(loader -> new LoaderStatus(
                        loader.getName(),
                        "",
                        loader == current ? "serving" : "draining",
                        loader.classCount(),
                        loader.classPath().stream()
                                .map(jar -> "lib/" + jar.getFileName())
                                .toList()))
                .toList();
    }

    private Use use(SharedLoader loader) {
        return Objects.requireNonNull(open.get(loader));
    }
}
