package dev.berth.feature.claims;

import dev.berth.core.loading.AppLoader;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who has called into the JDK.
 *
 * @param type the nearest class on the stack that is not the JDK's, which is the app's or one of lib/
 * @param claims those of the generation on whose behalf it runs
 */
record Caller(Class<?> type, GenerationClaims claims) {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** Null where the call is Berth's own, or no running generation's. */
    static @Nullable Caller find(Map<ClassLoader, GenerationClaims> running) {
        return STACK.walk(frames -> find(
                        frames.<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                                .filter(type ->
                                        !isJdk(type) && !type.getPackageName().equals(Caller.class.getPackageName()))
                                .iterator(),
                        running))
                .orElse(null);
    }

    /** The stack is asked before the context loader, which a shared thread may only have inherited. */
    private static Optional<Caller> find(Iterator<Class<?>> stack, Map<ClassLoader, GenerationClaims> running) {
        Class<?> nearest = stack.hasNext() ? stack.next() : null;
        if (nearest == null || isBerth(nearest)) {
            return Optional.empty();
        }
        GenerationClaims claims = ownerOf(nearest.getClassLoader(), running);
        while (claims == null && stack.hasNext()) {
            claims = ownerOf(stack.next().getClassLoader(), running);
        }
        if (claims == null) {
            claims = ownerOf(Thread.currentThread().getContextClassLoader(), running);
        }
        return claims == null ? Optional.empty() : Optional.of(new Caller(nearest, claims));
    }

    /** Pages and scripts have loaders below the generation's. */
    static @Nullable GenerationClaims ownerOf(
            @Nullable ClassLoader loader, Map<ClassLoader, GenerationClaims> running) {
        for (ClassLoader each = loader; each != null; each = each.getParent()) {
            if (each instanceof AppLoader) {
                return running.get(each);
            }
        }
        return null;
    }

    static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getModule().getLayer() == ModuleLayer.boot();
    }

    static boolean isBerth(Class<?> type) {
        return type.getModule().equals(Caller.class.getModule());
    }

    static boolean isRequestThread() {
        return Thread.currentThread().getName().startsWith("berth-request");
    }

    boolean isOwnCode() {
        return claims.ownCode.includes(type.getName());
    }
}
