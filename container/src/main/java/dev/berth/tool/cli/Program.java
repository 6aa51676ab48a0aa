package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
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

/**
 * Runs a main method in a class loader that can be discarded. A process can run only one program, because the exit
 * status is kept in static fields, as System.exit applies to the whole JVM.
 */
public final class Program {
    private static final CompletableFuture<Integer> EXIT_STATUS = new CompletableFuture<>();
    private static volatile int statusOfMain;

    /** Unwinds the stack of the thread that called exit, which would otherwise keep the program's classes loaded. */
    private static final class ExitError extends Error {
        ExitError() {
            super("the program called System.exit", null, false, false);
        }
    }

    private Program() {}

    /** Runs the program to its end, retires its loader, and returns the status that the JVM would have had. */
    public static int run(Verdicts verdicts, List<URL> classPath, String mainClass, List<String> arguments)
            throws Refusal, IOException, InterruptedException {
        ProgramLoader loader = new ProgramLoader(classPath);
        TrackedLoader tracked = verdicts.track(ProgramLoader.APP, 1, loader, loader::classCount);
        Method main = mainMethod(loader, mainClass);
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        Thread.setDefaultUncaughtExceptionHandler(Program::printUncaught);
        Thread thread = new Thread(() -> invokeMain(main, arguments), "main");
        thread.setContextClassLoader(loader);
        thread.start();
        while (!EXIT_STATUS.isDone()
                && Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(each -> !each.isDaemon() && !threadsBefore.contains(each))) {
            Thread.sleep(20);
        }
        verdicts.retire(tracked);
        return EXIT_STATUS.getNow(statusOfMain);
    }

    /** The program's calls of System.exit are rewritten to this. */
    public static void exit(int status) {
        EXIT_STATUS.complete(status);
        throw new ExitError();
    }

    /** The program's calls of Runtime.exit are rewritten to this. */
    public static void exit(Runtime runtime, int status) {
        exit(status);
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

    private static void invokeMain(Method main, List<String> arguments) {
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
