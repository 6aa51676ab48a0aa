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
 * A Cleaner holds its action, the action holds the loader, and the loader holds the object that the Cleaner waits for.
 * An action may free native memory, so it runs only once no thread is in the generation's code and nobody else holds
 * that object.
 */
final class Cleaners implements Cure {
    private static final String REGISTRATION = "jdk.internal.ref.CleanerImpl$PhantomCleanableRef";
    private static final String ADVICE = "Call Cleanable.clean, or close what registered it, in contextDestroyed.";

    static boolean isCleaner(Thread thread) {
        return LiveThreads.task(thread).getClass().getName().equals("jdk.internal.ref.CleanerImpl");
    }

    /** The generation's own actions run now, while they can still load classes. */
    @Override
    public void apply(CureContext patient) {
        List<Cleanable> own = new ArrayList<>();
        for (Thread thread : LiveThreads.all()) {
            if (isCleaner(thread)) {
                registrations(LiveThreads.task(thread)).stream()
                        .filter(each -> isRegistration(each) && patient.owner.owns(Jdk.get(each, "action")))
                        .forEach(each -> own.add((Cleanable) each));
            }
        }
        if (!own.isEmpty() && isQuiet(patient)) {
            OutsideReferences outsiders = new OutsideReferences(patient, List.of());
            own.removeIf(each -> {
                Object watched = Jdk.get(each, "referent");
                return watched != null && outsiders.hold(watched);
            });
            List<String> names = own.stream()
                    .map(each -> DisplayNames.of(Jdk.require(each, "action")))
                    .toList();
            patient.report("running", "cleaner action", names, "", ADVICE);
            own.forEach(each -> clean(patient, each));
        }
    }

    /** The JDK's own actions can hold the generation too, such as that of an executor with the app's thread factory. */
    @Override
    public boolean cut(CureContext patient, ReferencePath trail, HeapWalk walk) {
        ReferencePath.Link link =
                trail.last(each -> isRegistration(each.holder())).orElse(null);
        if (link == null || walk.capped() || !Jdk.defines(link.held().getClass())) {
            return false;
        }
        Object watched = Jdk.get(link.holder(), "referent");
        if ((watched != null && walk.reached(watched)) || !patient.once(patient, () -> isQuiet(patient))) {
            return false;
        }
        patient.report("running cleaner action " + DisplayNames.of(link.held()), ADVICE);
        clean(patient, (Cleanable) link.holder());
        return true;
    }

    private static boolean isQuiet(CureContext patient) {
        return patient.ownCrews().stream().allMatch(ThreadSet::hasEnded)
                && LiveThreads.all().stream().noneMatch(patient.owner::runsOn);
    }

    private static void clean(CureContext patient, Cleanable cleanable) {
        patient.stillWorking();
        try {
            cleanable.clean();
        } catch (RuntimeException ignored) {
            // A Cleaner ignores what an action throws, and goes on to the next.
        }
    }

    private static boolean isRegistration(Object object) {
        return object.getClass().getName().equals(REGISTRATION);
    }

    /** A ring on Java 17, and a list of arrays on Java 25. Either is its own lock. */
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
