package dev.berth.feature.claims;

import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.ExitError;
import java.lang.StackWalker.Option;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a call of System.exit or Runtime.halt by the code of an app or of lib/ into an {@link ExitError}. */
final class ExitGuard {
    /** The frame of a method reference, such as {@code System::exit}, is hidden. */
    private static final StackWalker STACK =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    private ExitGuard() {}

    /** Returns where the call is Berth's own or a Java agent's. If not, the listener hears of it and of whose it is. */
    static void check(JdkCall call, BiConsumer<ClassLoader, ExitError> listener) {
        List<ClassLoader> callers = STACK.walk(frames -> Stream.concat(
                        frames.map(frame -> frame.getDeclaringClass().getClassLoader()),
                        Stream.of(Thread.currentThread().getContextClassLoader()))
                .flatMap(ExitGuard::loaderMadeByBerth)
                .toList());
        if (!callers.isEmpty() && call.result() instanceof Integer status) {
            String method = call.hook() == JdkHook.EXIT ? "System.exit" : "Runtime.halt";
            ExitError error = new ExitError(method + "(" + status + ")", status);
            // A library in lib/ acts for the app that has called it.
            ClassLoader app = callers.stream()
                    .filter(AppLoader.class::isInstance)
                    .findFirst()
                    .orElse(callers.get(0));
            listener.accept(app, error);
            throw error;
        }
    }

    /** Pages and scripts have loaders below the one that Berth made. */
    private static Stream<ClassLoader> loaderMadeByBerth(@Nullable ClassLoader loader) {
        return Stream.iterate(loader, Objects::nonNull, ClassLoader::getParent)
                .filter(each -> Caller.isBerth(each.getClass()) && each.getName() != null)
                .limit(1);
    }
}
