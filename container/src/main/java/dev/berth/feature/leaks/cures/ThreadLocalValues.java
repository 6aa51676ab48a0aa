package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.NearbyObjects;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Asks the request pool's threads to drop all their thread-locals between requests. On any other thread it clears only
 * an entry whose value or key belongs to the app.
 */
final class ThreadLocalValues implements Cure {
    private static final String ADVICE = "Call ThreadLocal.remove in a finally block.";

    @Override
    public void apply(CureContext context) throws InterruptedException {
        List<Reference<?>> own = new ArrayList<>();
        Set<String> types = new TreeSet<>();
        for (Thread thread : LiveThreads.all()) {
            for (Reference<?> entry : entries(thread)) {
                Object value = Jdk.get(entry, "value");
                if (value == null || !context.scope.wraps(value) || context.scope.runsOn(thread)) {
                    continue;
                }
                // A JDK collection around the app's objects may belong to a library. It is left for a pool thread to
                // drop, or for cut, which checks the key.
                if (context.scope.owns(value)) {
                    own.add(entry);
                }
                if (context.scope.owns(value) || ThreadSet.isBerthThread(thread)) {
                    types.add(ownClassName(context, value));
                }
            }
        }
        context.environment.dropPoolThreadLocals().run();
        clear(own);
        context.report("clearing", "thread-local", types, "", ADVICE);
    }

    /** Clears the entry on the path, unless code outside the app may still use its ThreadLocal. */
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) throws InterruptedException {
        for (Object each : path.objects()) {
            if (each instanceof Reference<?> entry
                    && DisplayNames.of(entry).equals("java.lang.ThreadLocal$ThreadLocalMap$Entry")) {
                if (isUnusedOutsideApp(context, Jdk.get(entry, "referent"), walk)) {
                    clear(List.of(entry));
                    context.report("clearing thread-local " + DisplayNames.of(path.end()), ADVICE);
                    return true;
                }
            }
        }
        return false;
    }

    /** The walk stops at the app's objects, so a key that a complete walk did not reach is held by the app alone. */
    private static boolean isUnusedOutsideApp(CureContext context, @Nullable Object key, HeapWalk walk) {
        return key == null || context.scope.owns(key) || !walk.mayReach(key);
    }

    /**
     * Clears the keys first, which makes the entries stale, so that their threads expunge them as usual. The values go
     * after a pause, since a ThreadLocal.get that has already matched its key would otherwise return null.
     */
    private static void clear(List<Reference<?>> entries) throws InterruptedException {
        if (!entries.isEmpty()) {
            List<Runnable> drops = new ArrayList<>();
            for (Reference<?> entry : entries) {
                Object value = Jdk.get(entry, "value");
                entry.clear();
                if (value != null) {
                    drops.add(() -> Jdk.replace(entry, "value", value, null));
                }
            }
            Thread.sleep(drops.isEmpty() ? 0 : 5);
            drops.forEach(Runnable::run);
        }
    }

    private static String ownClassName(CureContext context, Object value) {
        return DisplayNames.of(NearbyObjects.of(value, 400, part -> !context.scope.owns(part)).stream()
                .filter(context.scope::owns)
                .findFirst()
                .orElse(value));
    }

    private static List<Reference<?>> entries(Thread thread) {
        List<Reference<?>> entries = new ArrayList<>();
        for (String field : LiveThreads.THREAD_LOCAL_FIELDS) {
            Object map = Jdk.get(thread, field);
            if (map != null && Jdk.get(map, "table") instanceof Reference<?>[] table) {
                for (Reference<?> entry : table) {
                    if (entry != null) {
                        entries.add(entry);
                    }
                }
            }
        }
        return entries;
    }
}
