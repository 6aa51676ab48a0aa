package dev.berth.tool.cli;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Handles SIGTERM and Ctrl-C. The JVM's default handler starts all shutdown hooks at once, so an app's own hook could
 * close resources that its last requests still need.
 */
final class Signals {
    private Signals() {}

    /**
     * Returns a future that completes at the first signal. A further Ctrl-C ends the process at once. This uses
     * reflection because javac's warning about sun.misc cannot be suppressed.
     */
    static CompletableFuture<Void> onTermination() {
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
