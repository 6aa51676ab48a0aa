package dev.berth.feature.leaks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.berth.core.config.Home;
import dev.berth.core.config.Settings;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.verdict.TrackedLoader;
import dev.berth.core.verdict.Verdicts;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** The main class of a {@link ForkedJvm}: the verdicts, the leaks feature, one request thread, and no server. It answers each line with one. */
final class ForkedJvmMain {
    private final Map<String, Loader> loaders = new HashMap<>();
    private final Map<String, TrackedLoader> tracked = new HashMap<>();
    private final BlockingQueue<Runnable> requests = new LinkedBlockingQueue<>();
    private final Verdicts verdicts;

    private static final class Loader extends URLClassLoader {
        private int classes;

        Loader(String name, URL[] jars, ClassLoader parent) {
            super(name, jars, parent);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            Class<?> found = super.findClass(name);
            classes++;
            return found;
        }
    }

    private ForkedJvmMain(Settings settings) {
        LeaksFeature leaks = new LeaksFeature();
        leaks.useRequestThreads(requests::add);
        verdicts = new Verdicts(settings, leaks.leakDetector(settings).orElseThrow(), verdict -> {});
        new Thread(this::serve, "request").start();
    }

    public static void main(String[] arguments) throws Exception {
        PrintStream answers = System.out;
        System.setOut(System.err);
        ForkedJvmMain jvm = new ForkedJvmMain(Settings.ofServer(
                new Home(Path.of("")), KnownSettings.ofServer(List.of(new LeaksFeature())), Map.of(), Map.of()));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            answers.println(jvm.obey(List.of(line.split("\t", -1))));
        }
        Runtime.getRuntime().halt(0);
    }

    private String obey(List<String> words) throws Exception {
        return switch (words.get(0)) {
            case "load" -> load(words.get(1), words.get(2), words.subList(3, words.size()));
            case "call" -> call(words.get(1), words.get(2), words.get(3));
            case "retire" -> retire(words.get(1));
            default -> new Gson().toJson(verdicts.retired());
        };
    }

    private String load(String name, String parent, List<String> jars) throws Exception {
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(jars.get(i)).toUri().toURL();
        }
        ClassLoader above = parent.isEmpty() ? ClassLoader.getPlatformClassLoader() : loaders.get(parent);
        Loader loader = new Loader(name, urls, above);
        String[] parts = name.split("#", -1);
        loaders.put(name, loader);
        tracked.put(name, verdicts.track(parts[0], Integer.parseInt(parts[1]), loader, () -> loader.classes));
        return "";
    }

    private String retire(String name) {
        loaders.remove(name);
        TrackedLoader retired = tracked.get(name);
        new Thread(new FutureTask<>(() -> {
                    verdicts.retire(retired);
                    return "";
                }))
                .start();
        while (verdicts.retired().stream().noneMatch(each -> each.name().equals(name))) {
            LockSupport.parkNanos(1_000_000);
        }
        return "";
    }

    private String call(String name, String type, String method) {
        CompletableFuture<String> answer = new CompletableFuture<>();
        requests.add(() -> answer.complete(invoke(loaders.get(name), type, method)));
        return answer.join();
    }

    private static String invoke(ClassLoader loader, String type, String method) {
        Thread.currentThread().setContextClassLoader(loader);
        try {
            return String.valueOf(loader.loadClass(type).getMethod(method).invoke(null));
        } catch (InvocationTargetException e) {
            return "failed: " + e.getCause() + Arrays.toString(e.getCause().getStackTrace());
        } catch (ReflectiveOperationException | LinkageError e) {
            return "failed: " + e;
        } finally {
            Thread.currentThread().setContextClassLoader(ForkedJvmMain.class.getClassLoader());
        }
    }

    private void serve() {
        try {
            while (true) {
                requests.take().run();
            }
        } catch (InterruptedException e) {
            System.err.println("the request thread was interrupted");
        }
    }
}
