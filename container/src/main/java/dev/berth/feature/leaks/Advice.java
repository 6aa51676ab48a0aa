package dev.berth.feature.leaks;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.ReferencePath.Link;
import dev.berth.feature.leaks.heap.ThreadOrigin;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What the authors or the operator of an app can do about its chain. It never asks them to change others' code. */
final class Advice {
    static final String FOR_THREAD_LOCAL =
            "Call ThreadLocal.remove in a finally block, before the app's code leaves that thread.";

    private Advice() {}

    static String forThread(LoaderScope scope, Thread thread) {
        ThreadOrigin origin = new ThreadOrigin(scope, thread);
        Optional<StackTraceElement> own = Stream.of(thread.getStackTrace())
                .filter(frame -> scope.isOwn(frame) && scope.isOwnCode(frame.getClassName()))
                .findFirst();
        String action;
        if (own.isPresent() && (origin.runsLibraryLoop() || thread.getName().startsWith("berth-"))) {
            action = "Give what " + DisplayNames.plain(own.get().getClassName()) + "."
                    + own.get().getMethodName() + " waits for a timeout, or let an interrupt end it.";
        } else if (origin.runsLibraryLoop()) {
            action = origin.adviceForLibrary();
        } else {
            action = "Make the thread end when it is interrupted, and end it in contextDestroyed.";
        }
        return action + " Berth never kills a thread.";
    }

    /** @param held the app's object at the end of the chain */
    static String forLink(LoaderScope scope, Link culprit, Object held) {
        Class<?> keeper = culprit.keeper();
        if (culprit.holder() instanceof Thread && Jdk.defines(keeper)) {
            return "Close what started that thread in contextDestroyed. If all apps share it, start it outside the app's code.";
        }
        if (LoaderScope.isBerth(keeper)) {
            return "That field is Berth's own, and no fault of the app's. A restart frees it; please report this chain.";
        }
        if (!LoaderScope.isGuest(keeper)) {
            return "Undo in contextDestroyed whatever handed the app's object to " + DisplayNames.of(keeper) + ".";
        }
        ClassLoader loader = keeper.getClassLoader();
        if (HeapWalk.same(loader, scope.loader().getParent())) {
            return "Take the app's object out of " + DisplayNames.of(keeper)
                    + " in contextDestroyed, or move that library into WEB-INF/lib so that it goes with the app.";
        }
        String name = Objects.requireNonNullElse(loader.getName(), "another loader");
        String app = String.valueOf(scope.loader().getName()).replaceFirst("#\\d+$", "#");
        return name.startsWith(app)
                ? name + " found this " + DisplayNames.of(held)
                        + " where its predecessor had left it, in lib/ or the JDK."
                        + " Take it out of there in contextDestroyed, and set stop-first=true."
                : "That field is in " + name + ", which got the object through lib/ or the JDK."
                        + " Share only objects of their classes.";
    }

    /** A sentence to append, or nothing. */
    static String forDebugger() {
        boolean mayBeAttached = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(flag -> flag.contains("jdwp"));
        return mayBeAttached
                ? " An attached debugger holds the classes and objects that it has seen, so disconnect it first."
                : "";
    }
}
