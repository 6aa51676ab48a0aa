package dev.berth.feature.claims;

import dev.berth.core.loading.AppLoader;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who has called into the JDK.
 *
 * @param type the nearest class on the stack that is not the JDK's, which is the app's or one of lib/
 * @param called the method of the JDK that this class has called, which may lead to the hooked one only by a long way
 * @param claims those of the generation on whose behalf it runs
 */
record Caller(Class<?> type, StackFrame called, GenerationClaims claims) {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** Null where the call is Berth's own, or no running generation's. */
    static @Nullable Caller find(Map<ClassLoader, GenerationClaims> running) {
        // This thread copies every file of a drop and runs no app's code, so it is spared the walk.
        if (Thread.currentThread().getName().startsWith("berth-deploy")) {
            return null;
        }
        return STACK.walk(
                        frames -> find(frames.dropWhile(Caller::isOfThisPackage).iterator(), running))
                .orElse(null);
    }

    /** The stack is asked before the context loader, which a shared thread may only have inherited. */
    private static Optional<Caller> find(Iterator<StackFrame> stack, Map<ClassLoader, GenerationClaims> running) {
        StackFrame called = stack.next();
        StackFrame calling = called;
        while (isJdk(calling.getDeclaringClass()) && stack.hasNext()) {
            called = calling;
            calling = stack.next();
        }
        Class<?> type = calling.getDeclaringClass();
        if (isJdk(type) || isBerth(type)) {
            return Optional.empty();
        }
        GenerationClaims claims = ownerOf(type.getClassLoader(), running);
        while (claims == null && stack.hasNext()) {
            claims = ownerOf(stack.next().getDeclaringClass().getClassLoader(), running);
        }
        if (claims == null) {
            claims = ownerOf(Thread.currentThread().getContextClassLoader(), running);
        }
        return claims == null ? Optional.empty() : Optional.of(new Caller(type, called, claims));
    }

    private static boolean isOfThisPackage(StackFrame frame) {
        return frame.getDeclaringClass().getPackageName().equals(Caller.class.getPackageName());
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

    static boolean isStartThread() {
        return Thread.currentThread().getName().startsWith("berth-start");
    }

    /** Whether the app's own code has called one of these classes itself, and not some other part of the JDK. */
    boolean isOwnCallOf(Class<?>... classes) {
        return List.of(classes).contains(called.getDeclaringClass()) && isOwnCode();
    }

    boolean isOwnCode() {
        return claims.ownCode.includes(type.getName());
    }
}
