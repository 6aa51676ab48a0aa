package dev.berth.core.verdict;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Settings;
import dev.berth.feature.leaks.cures.CureEnvironment;
import dev.berth.feature.leaks.cures.Cures;
import dev.berth.feature.leaks.cures.DefaultsHistory;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Sees each retired loader through its cures to its verdict. */
public final class Unloader implements AutoCloseable {
    private final Ledger ledger = new Ledger();
    private final DefaultsHistory defaults = new DefaultsHistory();
    private final Settings settings;
    private volatile Runnable threadLocalsDue = () -> {};
    private @Nullable Thread judge;
    private boolean closed;

    public Unloader(Settings settings) {
        this.settings = settings;
    }

    /** Call right after the loader is made, before it runs any code. The app of lib/ is "shared". */
    public Tracked track(String app, int generation, URLClassLoader loader, IntSupplier classCount) {
        // Until some app has run, every default is still the JDK's own, and the start is spared the look.
        if (ledger.runningClasses() > 0) {
            defaults.note();
        }
        Tracked tracked = new Tracked(this, app, generation, loader, classCount, ledger.find(loader.getParent()));
        ledger.add(tracked);
        return tracked;
    }

    /** Oldest first: the latest unloaded loaders, and all that are pending or retained. */
    public List<Retired> retired() {
        return ledger.reports();
    }

    public boolean awaitsVerdicts() {
        return !ledger.with(Verdict.PENDING).isEmpty();
    }

    /** Whether the cap on Metaspace, if there is one, leaves room for another loader with this many classes. */
    public boolean hasRoomFor(int classes) {
        double all = ledger.runningClasses();
        for (Retired each : ledger.reports()) {
            all += each.verdict() == Verdict.UNLOADED ? 0 : each.classes();
        }
        return Metaspace.hasRoomFor(classes / Math.max(1, all));
    }

    /**
     * The hook must not block. It makes each pool thread, idle ones too, soon call {@link ThreadLocals#dropOwn} between
     * two jobs. It runs at each retirement, and again while a loader stays.
     */
    public void onThreadLocalsDue(Runnable hook) {
        threadLocalsDue = hook;
    }

    /** Gives no more verdicts. */
    @Override
    public synchronized void close() {
        closed = true;
        if (judge != null) {
            judge.interrupt();
        }
    }

    Ledger ledger() {
        return ledger;
    }

    CureEnvironment surroundings() {
        List<String> cures = new ArrayList<>(Cures.NAMES);
        cures.removeAll(settings.get(UnloadSettings.CURES_OFF));
        return new CureEnvironment(
                cures, settings.get(UnloadSettings.CURE_TIME), ledger::running, () -> threadLocalsDue.run(), defaults);
    }

    /** The judge starts with the first retirement, so that the start pays nothing for it. */
    synchronized void callJudge() {
        if (judge == null && !closed) {
            judge = DaemonThreads.start(
                    "berth-verdicts", new VerdictLoop(ledger, settings.get(UnloadSettings.VERDICT_TIME)));
        }
        if (judge != null) {
            LockSupport.unpark(judge);
        }
    }
}
