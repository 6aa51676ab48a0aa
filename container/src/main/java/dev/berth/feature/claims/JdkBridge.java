package dev.berth.feature.claims;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the hooked methods call. The JDK cannot see Berth's classes, so {@link JdkHooks} defines a copy of this one in
 * {@code java.lang}. It may therefore use nothing but {@code java.base}, and no lambda or nested class.
 */
public final class JdkBridge {
    private static volatile @Nullable BiFunction<Integer, @Nullable Object[], @Nullable Object> listener;

    private static volatile @Nullable Thread mayEndJvm;

    private JdkBridge() {}

    /** Only the first call has an effect. */
    public static void listen(BiFunction<Integer, @Nullable Object[], @Nullable Object> first, Thread main) {
        if (listener == null) {
            mayEndJvm = main;
            listener = first;
        }
    }

    /** The main thread ends Berth, perhaps with no heap left. */
    public static @Nullable Object callBeforeEnd(Object status, int hook) {
        return Thread.currentThread().equals(mayEndJvm) ? status : call(status, hook, null, new Object[0]);
    }

    public static @Nullable Object call(@Nullable Object result, int hook, @Nullable Object self, Object[] arguments) {
        var current = listener;
        return current == null ? result : current.apply(hook, new Object[] {result, self, arguments});
    }
}
