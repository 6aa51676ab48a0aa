package dev.berth.tool.cli;

import dev.berth.Features;
import dev.berth.core.config.AppName;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.SettingsFile;
import dev.berth.core.config.Words;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.deploy.Upload;
import dev.berth.core.extension.Feature;
import dev.berth.core.verdict.RetiredLoader;
import java.io.IOException;
import java.io.PrintStream;
import java.net.CookieManager;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** A leak test: deploys an app in a temporary home, uses it, undeploys it, and reports the verdict. */
@Command(name = "check", description = "Tell whether an app unloads. Needs no server.")
final class CheckCommand implements Callable<Integer> {
    private static final int RESPONSE_TIMEOUT_SECONDS = 60;
    private static final Pattern POOL_URL = Pattern.compile("datasource\\.(.+)\\.url");

    @Parameters(paramLabel = "FILE|DIR", description = "A WAR, or a directory laid out like one.")
    private Path source = Path.of("");

    @Option(
            names = "--get",
            paramLabel = "PATH",
            converter = PathConverter.class,
            description = "A path within the app to request. May be repeated. Default: /")
    private List<URI> paths = new ArrayList<>();

    @Option(names = "--strict", description = "Fail if a cure was needed, too.")
    private boolean strict;

    @Option(names = "--verbose", description = "Show the server's log on standard error.")
    private boolean verbose;

    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    @Mixin
    private final HomeOption home = new HomeOption();

    private final List<Feature> features = Features.all();

    /**
     * The result of one GET. The status is 0 if no complete response arrived.
     *
     * @param location where a redirect leads
     */
    private record RequestResult(
            String path, int status, @Nullable String location) {
        /** Many apps have nothing at /, so a 4xx counts only for a path that was asked for. */
        boolean failed(boolean wasAskedFor) {
            return status == 0 || status >= (wasAskedFor ? 400 : 500);
        }

        String describe() {
            String line = "GET " + path + ": " + (status == 0 ? "no whole answer" : status);
            if (location != null) {
                return line + ", only a redirect to " + Words.plain(location) + ", which was not followed";
            }
            return status / 100 == 4 ? line + ", so little or none of the app's code ran" : line;
        }
    }

    /** Parses a path and query. The result is appended to the app's own URL, so it cannot name another host. */
    static final class PathConverter implements ITypeConverter<URI> {
        @Override
        public URI convert(String path) {
            try {
                if (!path.contains("://") || path.startsWith("/")) {
                    return new URI("/" + path.replaceFirst("^/+", "").replace(" ", "%20"));
                }
            } catch (URISyntaxException e) {
                throw new TypeConversionException(e.getMessage());
            }
            throw new TypeConversionException("give a path within the app, such as /cart, and not a URL");
        }
    }

    @Override
    public Integer call() throws Refusal, IOException, InterruptedException {
        if (!Files.exists(source)) {
            throw new Refusal(source + " does not exist.", "Name a WAR or a directory.");
        }
        if (Files.exists(source.resolve("pom.xml")) && !Files.exists(source.resolve("WEB-INF"))) {
            throw new Refusal(source + " is a Maven project.", "Build it, and name the WAR in its target/.");
        }
        // Standard output is for the report alone, so whatever the app prints goes to standard error.
        PrintStream out = System.out;
        System.setOut(System.err);
        if (!verbose) {
            LeakReport.quietenLog();
        }
        // The temporary home is deleted on exit, so EventLog must print a failed start's trace and not save it there.
        System.setProperty("berth.print-start-traces", "true");
        Home tempHome = new Home(Files.createTempDirectory("berth-check-"));
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> FileUtils.deleteQuietly(tempHome.root().toFile())));
        try (Container container = new Container(prepareHome(tempHome), settings(tempHome), features)) {
            return check(container, out) ? 0 : 1;
        }
    }

    private boolean check(Container container, PrintStream out) throws Refusal, InterruptedException {
        container.start();
        container.deploy(app(), Upload.of(source));
        List<RequestResult> results = new ArrayList<>();
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .cookieHandler(new CookieManager())
                .build();
        String base = container.uri() + URIUtil.encodePath(AppName.path(app()).substring(1));
        for (URI path : paths.isEmpty() ? List.of(URI.create("/")) : paths) {
            results.add(get(client, base.replaceFirst("/$", ""), path));
        }
        LeakReport report = new LeakReport(undeployAndAwaitVerdict(container));
        String failure = failureReason(report, results);
        boolean passed = failure == null;
        if (json) {
            report.printJson(out, new TreeMap<>(Map.of("app", app(), "passed", passed, "requests", results)));
        } else {
            results.forEach(result -> out.println(result.describe()));
            report.print(out);
            out.println(passed ? "passed" : "failed: " + failure);
        }
        return passed;
    }

    /** Needs no timeout, because the container always reaches a verdict within a bounded time. */
    private RetiredLoader undeployAndAwaitVerdict(Container container) throws Refusal {
        Integer generation = container.apps().get(0).generation();
        CompletableFuture<RetiredLoader> verdict = new CompletableFuture<>();
        container.onEvent(event -> {
            if (event.kind().isVerdict()
                    && event.app().equals(app())
                    && Objects.equals(event.generation(), generation)) {
                container.retired().stream()
                        .filter(each -> each.name().equals(app() + "#" + generation))
                        .forEach(verdict::complete);
            }
        });
        container.undeploy(app());
        return verdict.join();
    }

    /** Null where the check has passed. */
    private @Nullable String failureReason(LeakReport report, List<RequestResult> results) {
        if (results.stream().anyMatch(result -> result.failed(!paths.isEmpty()))) {
            return "a request failed";
        }
        if (report.retired().classes() == 0 && results.stream().allMatch(result -> result.failed(true))) {
            return "the app loaded no class and served no page, so nothing was checked";
        }
        if (!report.unloaded()) {
            return "the app does not unload";
        }
        return strict && !report.retired().cures().isEmpty() ? "with --strict, an app must need no cure" : null;
    }

    private static RequestResult get(HttpClient client, String base, URI path) throws InterruptedException {
        var response =
                client.sendAsync(HttpRequest.newBuilder(URI.create(base + path)).build(), BodyHandlers.discarding());
        try {
            var answer = response.get(RESPONSE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
            String location = answer.statusCode() / 100 == 3
                    ? answer.headers().firstValue("Location").orElse(null)
                    : null;
            return new RequestResult(path.toString(), answer.statusCode(), location);
        } catch (ExecutionException | TimeoutException e) {
            response.cancel(true);
            return new RequestResult(path.toString(), 0, null);
        }
    }

    /** The name that the app would have in deploy/, which decides its context path and its settings file. */
    private String app() {
        return AppName.ofFile(String.valueOf(source.toAbsolutePath().normalize().getFileName()));
    }

    private Home prepareHome(Home tempHome) throws IOException, Refusal {
        Files.createDirectories(tempHome.deploy());
        if (Files.isDirectory(home.get().lib())) {
            FileUtils.copyDirectory(home.get().lib().toFile(), tempHome.lib().toFile());
        }
        Path settings = home.get().appSettings(app());
        if (Files.exists(settings) && home.wasGiven()) {
            printSettingsNotice(settings);
            FileUtils.copyFile(settings.toFile(), tempHome.appSettings(app()).toFile());
        } else if (Files.exists(settings)) {
            System.err.println(Words.plain("The check does not use " + settings
                    + ", which may name a live database. To give it settings, such as safe-to-ignore, keep them in a"
                    + " home for tests and name that with --home."));
        }
        return tempHome;
    }

    /** Says which settings file and connection pools will be used, because the app may write to those databases. */
    private void printSettingsNotice(Path file) throws Refusal {
        // Called only to validate the file, so that a broken one is refused before the notice is printed.
        var unused = Settings.ofApp(home.get(), app(), KnownSettings.ofApp(features));
        List<String> pools = SettingsFile.read(file).keySet().stream()
                .map(POOL_URL::matcher)
                .filter(Matcher::matches)
                .map(key -> key.group(1))
                .toList();
        String opened =
                pools.isEmpty() ? "no pool" : Words.count(pools.size(), "pool") + ": " + String.join(", ", pools);
        System.err.println(Words.plain("The check uses " + file + ", and will open " + opened + "."));
    }

    /**
     * Copies only the server settings that concern unloading, so that a check uses none of the real server's ports or
     * databases.
     */
    private Settings settings(Home tempHome) throws Refusal {
        Map<String, String> flags = new HashMap<>(LeakReport.unloadingSettings(home.get()));
        flags.putAll(Map.of("port", "0", "drain-time", "5s"));
        return Settings.ofServer(tempHome, KnownSettings.ofServer(features), flags, Map.of());
    }
}
