package dev.berth.tool.cli;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * SIGTERM and Ctrl-C. Left to the JVM, they would start all shutdown hooks at once, and an app's own hook would close
 * what its last requests still need.
 */
final class Signals {
    private Signals() {}

    /**
     * Completes at the first signal; a further Ctrl-C ends the process at once. It uses reflection because javac has no
     * way to silence a use of sun.misc.
     */
    static CompletableFuture<Void> toEnd() {
        CompletableFuture<Void> received = new CompletableFuture<>();
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(received, arguments);
                        }
                        if (!received.complete(null) && arguments[0].toString().equals("SIGINT")) {
                            Runtime.getRuntime().halt(130);
                        }
                        return true;
                    });
            for (String name : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (InvocationTargetException reserved) {
            // The JVM runs with -Xrs, so it leaves signals to the operating system.
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM lacks the module jdk.unsupported", e);
        }
        return received;
    }
}
