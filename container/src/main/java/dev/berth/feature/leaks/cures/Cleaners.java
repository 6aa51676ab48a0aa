package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.NearbyObjects;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.ref.Cleaner.Cleanable;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs Cleaner actions that would otherwise never run: the Cleaner holds the action, the action holds the loader, and a
 * static field of the app holds the object that the Cleaner watches. An action may free native memory, so it runs only
 * once no thread is in the app's code and nothing outside the app holds that object.
 */
final class Cleaners implements Cure {
    private static final String REGISTRATION = "jdk.internal.ref.CleanerImpl$PhantomCleanableRef";
    private static final String ADVICE = "Call Cleanable.clean, or close what registered it, in contextDestroyed.";

    static boolean isCleaner(Thread thread) {
        return LiveThreads.task(thread).getClass().getName().equals("jdk.internal.ref.CleanerImpl");
    }

    /** The app's own actions run now, while they can still load classes. */
    @Override
    public void apply(CureContext context) {
        List<Cleanable> own = new ArrayList<>();
        for (Thread thread : LiveThreads.all()) {
            if (isCleaner(thread)) {
                registrations(LiveThreads.task(thread)).stream()
                        .filter(each -> isRegistration(each) && context.scope.owns(Jdk.get(each, "action")))
                        .forEach(each -> own.add((Cleanable) each));
            }
        }
        if (!own.isEmpty() && hasAppStopped(context)) {
            OutsideReferences outside = new OutsideReferences(context, List.of());
            own.removeIf(each -> {
                Object watched = Jdk.get(each, "referent");
                return watched != null && outside.mayHold(watched);
            });
            List<String> names = own.stream()
                    .map(each -> DisplayNames.of(Jdk.require(each, "action")))
                    .toList();
            context.report("running", "cleaner action", names, "", ADVICE);
            own.forEach(each -> clean(context, each));
        }
    }

    /** The JDK's own actions can hold the loader too, such as that of an executor with the app's thread factory. */
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        ReferencePath.Link link =
                path.last(each -> isRegistration(each.holder())).orElse(null);
        if (link == null || !Jdk.defines(link.held().getClass())) {
            return false;
        }
        Object watched = Jdk.get(link.holder(), "referent");
        if ((watched != null && walk.mayReach(watched)) || !context.once(context, () -> hasAppStopped(context))) {
            return false;
        }
        context.report("running cleaner action " + DisplayNames.of(link.held()), ADVICE);
        clean(context, (Cleanable) link.holder());
        return true;
    }

    private static boolean hasAppStopped(CureContext context) {
        return context.ownThreadSets().stream().allMatch(ThreadSet::hasEnded)
                && LiveThreads.all().stream().noneMatch(context.scope::runsOn);
    }

    private static void clean(CureContext context, Cleanable cleanable) {
        context.noteProgress();
        try {
            cleanable.clean();
        } catch (RuntimeException ignored) {
            // A Cleaner ignores what an action throws, and goes on to the next.
        }
    }

    private static boolean isRegistration(Object object) {
        return object.getClass().getName().equals(REGISTRATION);
    }

    /**
     * A Cleaner keeps these in a circular list on Java 17 and in a list of arrays on Java 25, and locks on the list.
     */
    private static List<Object> registrations(Object cleaner) {
        List<Object> all = new ArrayList<>();
        boolean ring = Jdk.has(cleaner, "phantomCleanableList");
        Object list = Jdk.require(cleaner, ring ? "phantomCleanableList" : "activeList");
        synchronized (list) {
            if (ring) {
                for (Object each = Jdk.require(list, "prev");
                        !HeapWalk.same(each, list);
                        each = Jdk.require(each, "prev")) {
                    all.add(each);
                }
            } else {
                for (Object node = Jdk.get(list, "head"); node != null; node = Jdk.get(node, "next")) {
                    all.addAll(NearbyObjects.heldBy(Jdk.require(node, "arr")));
                }
            }
        }
        return all;
    }
}
