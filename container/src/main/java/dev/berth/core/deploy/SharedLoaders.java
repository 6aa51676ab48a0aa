package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Words;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.snapshot.LibCopy;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.verdict.TrackedLoader;
import dev.berth.core.verdict.Verdicts;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** The loaders of lib/: the current one, and earlier ones until the last generation below them has retired. */
final class SharedLoaders {
    private static final String APP = "shared";

    private final SnapshotStore store;
    private final Settings settings;
    private final Verdicts verdicts;
    private final Map<SharedLoader, Use> open = new HashMap<>();
    private final Object renewal = new Object();
    private int lastNumber;
    private SharedLoader current;

    /** @param users its generations, plus one while it is current */
    private record Use(LibCopy jars, TrackedLoader tracked, AtomicInteger users) {}

    SharedLoaders(SnapshotStore store, Settings settings, Verdicts verdicts) {
        this.store = store;
        this.settings = settings;
        this.verdicts = verdicts;
        current = load(store.takeLibOrLastGood());
    }

    /** Looks at lib/ again, and tells whether that made a new loader. */
    boolean renew() {
        synchronized (renewal) {
            try {
                return switchTo(store.takeLib());
            } catch (Refusal refusal) {
                Log.warn("lib/ refused; the apps keep their shared loader.", refusal.problem());
                return false;
            }
        }
    }

    /** The loader of that name, or the current one if that has retired. It stays open until it is released. */
    synchronized SharedLoader acquire(String name) {
        SharedLoader loader = open.keySet().stream()
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElse(current);
        use(loader).users().incrementAndGet();
        return loader;
    }

    /** Call this once the generation's own loader is closed. */
    synchronized void release(SharedLoader loader) {
        Use use = use(loader);
        if (use.users().decrementAndGet() == 0) {
            open.remove(loader);
            UndoStack undo = new UndoStack(loader.getName());
            undo.push(use.jars()::close);
            undo.push(() -> verdicts.retire(use.tracked()));
            DaemonThreads.start("berth-retire " + loader.getName(), undo::unwind);
        }
    }

    synchronized String currentName() {
        return current.getName();
    }

    private synchronized boolean switchTo(LibCopy jars) {
        if (jars.id().equals(use(current).jars().id())) {
            jars.close();
            return false;
        }
        SharedLoader before = current;
        use(before).tracked().setState(TrackedLoader.State.DRAINING);
        current = load(jars);
        Log.info(current.getName() + " has " + Words.count(jars.jars().size(), "jar")
                + " from lib/; the apps move to it");
        release(before);
        return true;
    }

    private SharedLoader load(LibCopy jars) {
        SharedLoader loader = new SharedLoader(APP + "#" + ++lastNumber, jars.classPath(), settings);
        TrackedLoader tracked = verdicts.track(APP, lastNumber, loader, loader::classCount);
        tracked.setState(TrackedLoader.State.SERVING);
        open.put(loader, new Use(jars, tracked, new AtomicInteger(1)));
        return loader;
    }

    private Use use(SharedLoader loader) {
        return Objects.requireNonNull(open.get(loader));
    }
}
