package dev.berth.feature.leaks.heap;

import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.OwnCode;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides what belongs to one loader. That includes the loaders below it, as of its JSP pages and scripts. */
public record LoaderScope(ClassLoader loader) {
    private static final int SEARCH_LIMIT = 400;
    private static final int PROOF_LIMIT = 100_000;

    /** Whether this is the loader, one of its classes, or an instance of one. */
    public boolean owns(@Nullable Object object) {
        if (object instanceof ClassLoader other) {
            for (ClassLoader each = other; each != null; each = each.getParent()) {
                if (HeapWalk.same(each, loader) || (!Jdk.defines(each.getClass()) && owns(each.getClass()))) {
                    return true;
                }
            }
            return false;
        }
        if (object instanceof Class<?> type) {
            return owns(type.getClassLoader());
        }
        return object != null && owns(object.getClass().getClassLoader());
    }

    /**
     * Whether the object is owned, or is a JDK object that holds owned objects and none of another app or library. A
     * FutureTask around the app's Runnable passes; a list with one listener of the app's and one of a library's does
     * not.
     */
    public boolean wraps(@Nullable Object object) {
        if (object == null || owns(object) || !Jdk.defines(object.getClass())) {
            return owns(object);
        }
        Predicate<Object> isWrapper = part -> Jdk.defines(part.getClass()) && !(part instanceof Executor);
        if (NearbyObjects.of(object, SEARCH_LIMIT, isWrapper).stream().noneMatch(this::owns)) {
            return false;
        }
        // Only a search that has seen every part shows that none is another's.
        List<Object> parts = NearbyObjects.of(object, PROOF_LIMIT, isWrapper);
        return parts.size() < PROOF_LIMIT
                && parts.stream()
                        .allMatch(part -> owns(part) || Jdk.defines(part.getClass()) || part instanceof ClassLoader);
    }

    /** Whether a short search from the object reaches an owned one, through objects of any loader. */
    public boolean isReachableFrom(@Nullable Object object) {
        return object != null
                && NearbyObjects.of(object, SEARCH_LIMIT, part -> !owns(part)).stream()
                        .anyMatch(this::owns);
    }

    /** Whether the loader's code is on the thread's stack. */
    public boolean runsOn(Thread thread) {
        return Arrays.stream(thread.getStackTrace()).anyMatch(this::isOwn);
    }

    /**
     * Whether the frame is in the loader's code. A frame gives only the name of its loader, and an app may have the
     * same name as the shared loader, so the class is looked up too.
     */
    public boolean isOwn(StackTraceElement frame) {
        return frame.getClassLoaderName() != null
                && frame.getClassLoaderName().equals(loader.getName())
                && owns(Jdk.call(loader, "findLoadedClass", frame.getClassName().replaceFirst("\\$\\$Lambda.*", "")));
    }

    /** Whether the class is the app's own, and not of one of its libraries. In a plain program, all but known ones are. */
    public boolean isOwnCode(String className) {
        return loader instanceof AppLoader app ? app.ownCode().includes(className) : !OwnCode.isKnownLibrary(className);
    }

    /** Whether the class comes from lib/ or from an app, and so from neither the JDK nor Berth. */
    public static boolean isGuest(Class<?> type) {
        return !Jdk.defines(type) && !isBerth(type);
    }

    /** Whether the class is in berth.jar. */
    public static boolean isBerth(Class<?> type) {
        return LoaderScope.class.getModule().equals(type.getModule());
    }
}
