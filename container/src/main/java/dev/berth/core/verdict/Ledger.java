package dev.berth.core.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Every loader that runs, and what became of those that were retired. */
final class Ledger {
    private static final int UNLOADED_KEPT = 100;

    private final List<Tracked> running = new CopyOnWriteArrayList<>();
    private final List<Retiree> retired = new CopyOnWriteArrayList<>();

    void add(Tracked tracked) {
        running.add(tracked);
    }

    /** The loader stays a bystander to other loaders' cures until its own begin. */
    void announce(Retiree retiree) {
        retired.add(retiree);
        List<Retiree> unloaded = with(Verdict.UNLOADED);
        retired.removeAll(unloaded.subList(0, Math.max(0, unloaded.size() - UNLOADED_KEPT)));
    }

    void remove(Tracked tracked) {
        running.remove(tracked);
    }

    @Nullable
    Tracked find(@Nullable ClassLoader loader) {
        for (Tracked each : running) {
            if (each.is(loader)) {
                return each;
            }
        }
        return null;
    }

    List<ClassLoader> running() {
        List<ClassLoader> loaders = new ArrayList<>();
        running.forEach(each -> each.loader().ifPresent(loaders::add));
        return loaders;
    }

    long runningClasses() {
        long classes = 0;
        for (Tracked each : running) {
            classes += each.classes();
        }
        return classes;
    }

    /** The classes of the generations that were made so lately that they may still be starting. */
    long youngClasses() {
        return running.stream()
                .filter(Tracked::isYoung)
                .mapToLong(Tracked::classes)
                .sum();
    }

    List<Retiree> with(Verdict verdict) {
        return retired.stream().filter(each -> each.verdict() == verdict).toList();
    }

    List<Retired> reports() {
        return retired.stream().map(Retiree::report).toList();
    }
}
