package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.NearbyObjects;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A thread or a JDK object that was made while the app's code ran inherits its loader as the context loader and, on
 * Java 17, through the access control context. It is not the app's, so it keeps running with the loader above.
 */
final class InheritedContext implements Cure {
    private static final String ACCESS_CONTEXT = "java.security.AccessControlContext";

    @Override
    public void apply(CureContext patient) {
        List<Thread> threads = new ArrayList<>(LiveThreads.all());
        threads.addAll(ShutdownHooks.registered());
        List<String> names = new ArrayList<>();
        for (Thread thread : threads) {
            if (inherits(patient, thread) && !patient.isOwn(thread) && !patient.owner.runsOn(thread)) {
                detach(patient, thread);
                if (!isContainers(thread)) {
                    names.add(DisplayNames.quoted(thread));
                }
            }
        }
        patient.report("detaching", "thread", names, " from the inherited loader", "");
        Jdk.inUse("sun.awt.AppContext")
                .map(type -> Jdk.get(type, "mainAppContext"))
                .filter(context -> patient.owner.owns(Jdk.get(context, "contextClassLoader")))
                .ifPresent(context -> {
                    Jdk.set(
                            context,
                            "contextClassLoader",
                            patient.owner.loader().getParent());
                    patient.report("detaching AWT's AppContext from the inherited loader", "");
                });
    }

    @Override
    public boolean cut(CureContext patient, ReferencePath trail, HeapWalk walk) {
        if (trail.root() instanceof Thread thread && patient.isOwn(thread)) {
            return false;
        }
        for (ReferencePath.Link link : trail.links()) {
            boolean cut = DisplayNames.of(link.holder()).equals(ACCESS_CONTEXT)
                    ? dropDomains(patient, link.holder())
                    : isIdleContextLoader(patient, link)
                            && link.redirect(patient.owner.loader().getParent());
            if (cut) {
                patient.report(
                        "detaching what " + DisplayNames.of(trail.root()) + " holds from the inherited loader", "");
                return true;
            }
        }
        return false;
    }

    /** Such as that of a thread which has ended, or of AWT's event queue. */
    private static boolean isIdleContextLoader(CureContext patient, ReferencePath.Link link) {
        return link.slot() != null
                && link.slot().name().matches("contextClassLoader|classLoader|ccl")
                && patient.owner.owns(link.held())
                && (link.holder() instanceof Thread thread ? !thread.isAlive() : Jdk.defines(link.keeper()));
    }

    private static boolean inherits(CureContext patient, Thread thread) {
        return patient.owner.owns(thread.getContextClassLoader())
                || patient.owner.owns(Jdk.get(thread, "uncaughtExceptionHandler"))
                || Arrays.stream(domains(accessContext(thread))).anyMatch(domain -> isOwn(patient, domain));
    }

    private static void detach(CureContext patient, Thread thread) {
        ClassLoader context = thread.getContextClassLoader();
        if (patient.owner.owns(context)) {
            // A pool thread may enter another app at any moment, and that app's loader must then stay.
            Jdk.replace(
                    thread,
                    "contextClassLoader",
                    context,
                    patient.owner.loader().getParent());
        }
        if (patient.owner.owns(Jdk.get(thread, "uncaughtExceptionHandler"))) {
            thread.setUncaughtExceptionHandler(null);
        }
        Object access = accessContext(thread);
        if (access != null) {
            dropDomains(patient, access);
        }
    }

    /** What Berth's own threads inherit is no finding about the app. */
    private static boolean isContainers(Thread thread) {
        return NearbyObjects.of(LiveThreads.task(thread), 16, part -> Jdk.defines(part.getClass())).stream()
                .anyMatch(part -> LoaderScope.isBerth(part.getClass()) && !(part instanceof ClassLoader));
    }

    private static @Nullable Object accessContext(Thread thread) {
        return Jdk.has(thread, "inheritedAccessControlContext")
                ? Jdk.get(thread, "inheritedAccessControlContext")
                : null;
    }

    private static boolean dropDomains(CureContext patient, Object context) {
        ProtectionDomain[] all = domains(context);
        ProtectionDomain[] others =
                Arrays.stream(all).filter(domain -> !isOwn(patient, domain)).toArray(ProtectionDomain[]::new);
        // The JDK expects null for no domains.
        return others.length < all.length && Jdk.replace(context, "context", all, others.length == 0 ? null : others);
    }

    private static ProtectionDomain[] domains(@Nullable Object context) {
        return context != null && Jdk.get(context, "context") instanceof ProtectionDomain[] domains
                ? domains
                : new ProtectionDomain[0];
    }

    private static boolean isOwn(CureContext patient, @Nullable ProtectionDomain domain) {
        return domain != null && patient.owner.owns(domain.getClassLoader());
    }
}
