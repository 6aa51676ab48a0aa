package dev.berth.tool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.AppName;
import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.tool.dev.DevHome;
import dev.berth.tool.dev.DevServer;
import dev.berth.tool.dev.project.BuildFailure;
import dev.berth.tool.dev.project.MavenRun;
import dev.berth.tool.dev.project.NamedFolders;
import dev.berth.tool.dev.project.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "dev",
        description = {
            "Serve a project, and follow every save.",
            "A Maven project needs no options. For another build tool, give --web, --classes and --lib."
        })
final class DevCommand implements Callable<Integer> {
    private final Map<String, String> flags = new HashMap<>();

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The project. Default: the current folder.")
    private Path folder = Path.of("");

    @Option(names = "--name", paramLabel = "N", description = "The app's name, or ROOT for /. Default: its WAR's.")
    private @Nullable String name;

    @Option(names = "--debug", description = "Open a debugger port on loopback.")
    private boolean debug;

    @Option(names = "--debug-port", paramLabel = "PORT", description = "The same, on this port. Default: 5005.")
    private @Nullable Integer debugPort;

    @Option(names = "--home", paramLabel = "DIR", description = "A folder whose conf/ and lib/ apply.")
    private @Nullable Path home;

    @Option(names = "--maven", paramLabel = "ARG", description = "An argument for Maven, as in --maven=-Plocal.")
    private List<String> mavenArguments = new ArrayList<>();

    @Option(names = "--web", paramLabel = "DIR", description = "A folder with pages and WEB-INF/.")
    private List<Path> web = new ArrayList<>();

    @Option(names = "--classes", paramLabel = "DIR", split = ":", description = "A folder of classes or resources.")
    private List<Path> classes = new ArrayList<>();

    @Option(names = "--lib", paramLabel = "JAR|DIR", split = ":", description = "A jar, or a folder of jars.")
    private List<Path> libs = new ArrayList<>();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Option(names = "--port", paramLabel = "PORT", description = "The port for the app. Default: 8080.")
    void port(int port) {
        flags.put("port", String.valueOf(port));
    }

    @Option(names = "--admin-port", paramLabel = "PORT", description = "The port for commands. Default: 8081.")
    void adminPort(int port) {
        flags.put("admin-port", String.valueOf(port));
    }

    @Override
    public Integer call() throws Refusal, InterruptedException {
        for (Path each : home == null ? List.of(folder) : List.of(folder, home)) {
            if (!Files.isDirectory(each)) {
                throw new ParameterException(spec.commandLine(), each + " is not a folder");
            }
        }
        try {
            if ((debug || debugPort != null) && !DebuggedJvm.isThisOne()) {
                return DebuggedJvm.run(
                        debugPort == null ? 5005 : debugPort,
                        spec.commandLine().getParseResult().originalArgs());
            }
            serve(folder.toRealPath());
            return 0;
        } catch (BuildFailure failure) {
            System.err.println(Words.plain(failure.report.title()));
            failure.report.lines().forEach(line -> System.err.println("  " + Words.plain(line)));
            return 1;
        } catch (IOException e) {
            throw new Refusal("A file cannot be read or written: " + e + ".", "");
        }
    }

    private void serve(Path project) throws IOException, Refusal, BuildFailure, InterruptedException {
        Home own = DevHome.of(project);
        Project.Finder finder = web.isEmpty() && classes.isEmpty() && libs.isEmpty()
                ? new MavenRun(project, mavenArguments, DevHome.scratch(own))
                : new NamedFolders(project, web, classes, libs);
        try (DevServer server =
                new DevServer(own, home == null ? null : new Home(home), flags, DebuggedJvm.isThisOne())) {
            CompletableFuture<Void> signal = Signals.onTermination();
            DebuggedJvm.endWithParent(signal);
            Thread main = Thread.currentThread();
            var unused = signal.thenRun(main::interrupt);
            try {
                Project layout = finder.find();
                Runnable renew = server.serve(finder, layout, name == null ? AppName.ofFile(layout.name()) : name);
                DaemonThreads.start("berth-keys", () -> onEachLine(renew));
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException signalled) {
                Log.info("Berth is stopping");
            }
        }
        Log.info("Berth has stopped");
    }

    private static void onEachLine(Runnable action) {
        try {
            BufferedReader keys = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            while (keys.readLine() != null) {
                action.run();
            }
        } catch (IOException noTerminal) {
            // Saves are followed all the same.
        }
    }
}
