package dev.berth.tool.cli;

import dev.berth.Features;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.extension.Feature;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdicts;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs a program in a discardable loader, and reports whether its classes unload. */
@Command(name = "run", description = "Run a program in a discardable loader, and tell whether it unloads.")
final class RunCommand implements Callable<Integer> {
    @Option(
            names = {"--class-path", "-cp"},
            required = true,
            paramLabel = "PATH",
            description = "Jars and directories. A directory gives its classes and the jars directly in it.")
    private String classPath = "";

    @Option(names = "--json", description = "Print the report as JSON, on the last line.")
    private boolean json;

    @Mixin
    private final HomeOption home = new HomeOption();

    @Parameters(index = "0", paramLabel = "MAIN", description = "The class with the main method.")
    private String mainClass = "";

    @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
    private List<String> arguments = new ArrayList<>();

    /** Everything after the main class is passed to the program, even if it looks like an option. */
    @Spec
    void configure(CommandSpec command) {
        command.parser().stopAtPositional(true);
    }

    @Override
    public Integer call() throws Refusal, IOException, InterruptedException {
        PrintStream out = System.out;
        LeakReport.quietenLog();
        int count = arguments.size();
        boolean endsInHome = count >= 2 && arguments.get(count - 2).equals("--home");
        Home chosen = endsInHome ? new Home(Path.of(arguments.get(count - 1))) : home.get();
        List<Feature> features = Features.all();
        Settings settings = settings(chosen, features);
        CompletableFuture<RetiredLoader> verdict = new CompletableFuture<>();
        try (Verdicts verdicts =
                new Verdicts(settings, Container.leakDetector(features, settings), verdict::complete)) {
            int status = new Program(features)
                    .run(verdicts, urls(), mainClass, arguments.subList(0, endsInHome ? count - 2 : count));
            LeakReport report = new LeakReport(verdict.join());
            if (json) {
                report.printJson(out, Map.of("exit", status));
            } else {
                if (status != 0) {
                    out.println("the program ended with status " + status);
                }
                report.print(out);
            }
            return status == 0 && report.unloaded() ? 0 : 1;
        }
    }

    /**
     * Uses only the home's settings for unloading. They are passed as flags, together with a folder that has no
     * settings file, so that the other settings in the real file have no effect.
     */
    private static Settings settings(Home home, List<Feature> features) throws Refusal {
        return Settings.ofServer(
                new Home(home.work()), KnownSettings.ofServer(features), LeakReport.unloadingSettings(home), Map.of());
    }

    private List<URL> urls() throws Refusal, IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            // Accept "lib/*", which is how the java command names the jars of a directory.
            Path path = Path.of(entry.replaceFirst("(^|(?<=[/\\\\]))\\*$", ""));
            if (!Files.exists(path)) {
                throw new Refusal(entry + " is on the class path, but does not exist.", "Check --class-path.");
            }
            urls.add(path.toUri().toURL());
            for (Path jar : jarsIn(path)) {
                urls.add(jar.toUri().toURL());
            }
        }
        return urls;
    }

    private static List<Path> jarsIn(Path path) throws IOException {
        try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.empty()) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }
}
