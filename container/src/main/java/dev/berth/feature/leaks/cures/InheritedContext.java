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
 * A thread or a JDK object that was created while the app's code ran inherits the app's loader, as its context class
 * loader and, on Java 17, through its access control context. It is not the app's, so it keeps running and gets the
 * parent loader instead.
 */
final class InheritedContext implements Cure {
    private static final String ACCESS_CONTEXT = "java.security.AccessControlContext";

    @Override
    public void apply(CureContext context) {
        List<Thread> threads = new ArrayList<>(LiveThreads.all());
        threads.addAll(ShutdownHooks.registered());
        List<String> names = new ArrayList<>();
        for (Thread thread : threads) {
            if (inherits(context, thread) && !context.isOwn(thread) && !context.scope.runsOn(thread)) {
                detach(context, thread);
                if (!runsBerthTask(thread)) {
                    names.add(DisplayNames.quoted(thread));
                }
            }
        }
        context.report("detaching", "thread", names, " from the inherited loader", "");
        Jdk.inUse("sun.awt.AppContext")
                .map(type -> Jdk.get(type, "mainAppContext"))
                .filter(appContext -> context.scope.owns(Jdk.get(appContext, "contextClassLoader")))
                .ifPresent(appContext -> {
                    Jdk.set(
                            appContext,
                            "contextClassLoader",
                            context.scope.loader().getParent());
                    context.report("detaching AWT's AppContext from the inherited loader", "");
                });
    }

    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        if (path.root() instanceof Thread thread && context.isOwn(thread)) {
            return false;
        }
        for (ReferencePath.Link link : path.links()) {
            boolean cut = DisplayNames.of(link.holder()).equals(ACCESS_CONTEXT)
                    ? dropDomains(context, link.holder())
                    : isLeftoverContextLoader(context, link)
                            && link.redirect(context.scope.loader().getParent());
            if (cut) {
                context.report(
                        "detaching what " + DisplayNames.of(path.root()) + " holds from the inherited loader", "");
                return true;
            }
        }
        return false;
    }

    /**
     * Whether the link is the context class loader of an ended thread, or of a JDK object such as AWT's event queue.
     */
    private static boolean isLeftoverContextLoader(CureContext context, ReferencePath.Link link) {
        return link.slot() != null
                && link.slot().name().matches("contextClassLoader|classLoader|ccl")
                && context.scope.owns(link.held())
                && (link.holder() instanceof Thread thread ? !thread.isAlive() : Jdk.defines(link.keeper()));
    }

    private static boolean inherits(CureContext context, Thread thread) {
        return context.scope.owns(thread.getContextClassLoader())
                || context.scope.owns(Jdk.get(thread, "uncaughtExceptionHandler"))
                || Arrays.stream(domains(accessContext(thread))).anyMatch(domain -> isOwn(context, domain));
    }

    private static void detach(CureContext context, Thread thread) {
        ClassLoader inherited = thread.getContextClassLoader();
        if (context.scope.owns(inherited)) {
            // Compare and set: a pool thread may enter another app at any moment, and must keep that app's loader.
            Jdk.replace(
                    thread,
                    "contextClassLoader",
                    inherited,
                    context.scope.loader().getParent());
        }
        if (context.scope.owns(Jdk.get(thread, "uncaughtExceptionHandler"))) {
            thread.setUncaughtExceptionHandler(null);
        }
        Object access = accessContext(thread);
        if (access != null) {
            dropDomains(context, access);
        }
    }

    /** Berth's own threads are detached without a report, since what they inherit says nothing about the app. */
    private static boolean runsBerthTask(Thread thread) {
        return NearbyObjects.of(LiveThreads.task(thread), 16, part -> Jdk.defines(part.getClass())).stream()
                .anyMatch(part -> LoaderScope.isBerth(part.getClass()) && !(part instanceof ClassLoader));
    }

    private static @Nullable Object accessContext(Thread thread) {
        return Jdk.has(thread, "inheritedAccessControlContext")
                ? Jdk.get(thread, "inheritedAccessControlContext")
                : null;
    }

    private static boolean dropDomains(CureContext context, Object access) {
        ProtectionDomain[] all = domains(access);
        ProtectionDomain[] others =
                Arrays.stream(all).filter(domain -> !isOwn(context, domain)).toArray(ProtectionDomain[]::new);
        // The JDK expects null for no domains.
        return others.length < all.length && Jdk.replace(access, "context", all, others.length == 0 ? null : others);
    }

    private static ProtectionDomain[] domains(@Nullable Object access) {
        return access != null && Jdk.get(access, "context") instanceof ProtectionDomain[] domains
                ? domains
                : new ProtectionDomain[0];
    }

    private static boolean isOwn(CureContext context, @Nullable ProtectionDomain domain) {
        return domain != null && context.scope.owns(domain.getClassLoader());
    }
}
