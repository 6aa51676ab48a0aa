package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.core.extension.Feature;
import dev.berth.core.loading.ExitError;
import dev.berth.core.verdict.TrackedLoader;
import dev.berth.core.verdict.Verdicts;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a main method in a class loader that can be discarded. */
final class Program {
    private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
    private volatile int statusOfMain;

    Program(List<Feature> features) {
        features.forEach(feature -> feature.interceptExit(exit -> exitStatus.complete(exit.status())));
    }

    /** Runs the program to its end, retires its loader, and returns the status that the JVM would have had. */
    int run(Verdicts verdicts, List<URL> classPath, String mainClass, List<String> arguments)
            throws Refusal, IOException, InterruptedException {
        ProgramLoader loader = new ProgramLoader(classPath);
        TrackedLoader tracked = verdicts.track(ProgramLoader.APP, 1, loader, loader::classCount);
        Method main = mainMethod(loader, mainClass);
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        Thread.setDefaultUncaughtExceptionHandler(Program::printUncaught);
        Thread thread = new Thread(() -> invokeMain(main, arguments), "main");
        thread.setContextClassLoader(loader);
        thread.start();
        while (!exitStatus.isDone()
                && Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(each -> !each.isDaemon() && !threadsBefore.contains(each))) {
            Thread.sleep(20);
        }
        verdicts.retire(tracked);
        return exitStatus.getNow(statusOfMain);
    }

    /** Since Java 25 a main method need not be static or public, nor take arguments. */
    private static Method mainMethod(ClassLoader loader, String name) throws Refusal {
        try {
            Class<?> type = Class.forName(name, false, loader);
            return Stream.concat(Stream.of(type.getMethods()), Stream.of(type.getDeclaredMethods()))
                    .filter(method -> method.getName().equals("main") && !Modifier.isPrivate(method.getModifiers()))
                    .filter(method -> method.getParameterCount() == 0
                            || List.of(method.getParameterTypes()).equals(List.of(String[].class)))
                    .max(Comparator.comparingInt(Method::getParameterCount))
                    .orElseThrow(() -> new Refusal(name + " has no main method.", "Name the class that has it."));
        } catch (ClassNotFoundException e) {
            throw new Refusal(
                    name + " is not on the class path.", "Give the class's full name, and check --class-path.");
        } catch (LinkageError e) {
            throw new Refusal(name + " cannot be loaded: " + e + ".", "Check --class-path and the version of Java.");
        }
    }

    private void invokeMain(Method main, List<String> arguments) {
        try {
            main.setAccessible(true);
            Object instance = Modifier.isStatic(main.getModifiers()) ? null : newInstance(main.getDeclaringClass());
            Object[] all = {arguments.toArray(String[]::new)};
            main.invoke(instance, Arrays.copyOf(all, main.getParameterCount()));
        } catch (ReflectiveOperationException | Error e) {
            statusOfMain = 1;
            printUncaught(Thread.currentThread(), e instanceof InvocationTargetException ? e.getCause() : e);
        }
    }

    private static Object newInstance(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static void printUncaught(Thread thread, @Nullable Throwable failure) {
        if (failure != null && !(failure instanceof ExitError)) {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            failure.printStackTrace(System.err);
        }
    }
}
