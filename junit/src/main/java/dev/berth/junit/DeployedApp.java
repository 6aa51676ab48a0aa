package dev.berth.junit;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** An app in the Berth of a {@link BerthExtension}. Where Berth refuses something, a method throws {@link AssertionError}. */
public final class DeployedApp {
    /** Berth's own limits for a drain, a stop and a verdict come to less. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);

    private static final Duration POLL_TIME = Duration.ofMillis(25);

    private final TemporaryBerth berth;
    private final String name;
    private final String path;
    private final int firstGeneration;
    private Path source;

    DeployedApp(TemporaryBerth berth, String name, Path source) {
        this.berth = berth;
        this.source = source;
        JsonObject outcome = upload(berth, name, source);
        this.name = outcome.get("app").getAsString();
        this.path = outcome.get("path").getAsString().replaceFirst("/$", "");
        this.firstGeneration = outcome.get("generation").getAsInt();
    }

    /**
     * The address of something within the app.
     *
     * @param pathAndQuery as it stands in a URL, such as {@code /cart?item=green%20tea}
     */
    public URI uri(String pathAndQuery) {
        try {
            URI app = new URI("http", null, "127.0.0.1", berth.port, path, null, null);
            return URI.create(app.toASCIIString() + (pathAndQuery.startsWith("/") ? "" : "/") + pathAndQuery);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Deploys the latest WAR again, and returns once the new generation serves. HTTP sessions pass to that. */
    public void redeploy() {
        redeploy(source);
    }

    /** The same with another WAR or directory. If that is refused, the old generation serves on. */
    public void redeploy(Path war) {
        upload(berth, name, war);
        source = war;
    }

    /** Returns once the app has stopped. */
    public void undeploy() {
        berth.api.post("undeploy", name, null);
    }

    /**
     * Waits for the verdict on each generation that has been retired since this app was deployed.
     *
     * @throws AssertionError with the chain of references, where a class loader is retained. It is also thrown where no
     *     generation has been retired, since nothing would have been checked.
     */
    public void assertUnloaded() {
        List<String> leaks = objects(awaitVerdicts(), "leaks")
                .filter(leak -> isOwn(leak.get("name").getAsString()))
                .map(DeployedApp::describe)
                .toList();
        if (!leaks.isEmpty()) {
            throw new AssertionError(String.join("\n\n", leaks));
        }
        if (objects(berth.api.get("releases", name), "entries").noneMatch(this::isRetired)) {
            throw new AssertionError(
                    "No generation of " + name + " has been retired. Call redeploy() or undeploy() first.");
        }
    }

    private JsonObject awaitVerdicts() {
        long end = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (true) {
            JsonObject report = berth.api.get("leaks", "");
            List<String> pending =
                    texts(report, "pending").stream().filter(this::isOwn).toList();
            if (pending.isEmpty()) {
                return report;
            }
            if (System.nanoTime() - end > 0 || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("There is still no verdict on " + String.join(", ", pending) + ".");
            }
            LockSupport.parkNanos(POLL_TIME.toNanos());
        }
    }

    /** An earlier test may have deployed an app of the same name. */
    private boolean isOwn(String loader) {
        int mark = loader.lastIndexOf('#');
        return loader.substring(0, mark).equals(name)
                && Integer.parseInt(loader.substring(mark + 1)) >= firstGeneration;
    }

    private boolean isRetired(JsonObject entry) {
        return !entry.get("release").isJsonNull()
                && !entry.get("current").getAsBoolean()
                && entry.get("generation").getAsInt() >= firstGeneration;
    }

    private static String describe(JsonObject leak) {
        List<String> lines = new ArrayList<>(List.of(leak.get("name").getAsString() + " retained: "
                + leak.get("holder").getAsString()));
        int culprit =
                leak.get("culprit").isJsonNull() ? -1 : leak.get("culprit").getAsInt();
        List<String> chain = texts(leak, "chain");
        for (int i = 0; i < chain.size(); i++) {
            lines.add("  " + chain.get(i) + (i == culprit ? "   <-- likely culprit" : ""));
        }
        lines.add("  " + leak.get("advice").getAsString());
        return String.join("\n", lines);
    }

    @SuppressWarnings("UnusedException") // Its message is repeated, and its trace would hide the app's.
    private static JsonObject upload(TemporaryBerth berth, String name, Path source) {
        String app = berth.api.get("name", name).get("app").getAsString();
        try {
            return berth.api.post("deploy", app, berth.asWar(source));
        } catch (AdminApi.Refused refused) {
            // The file that Berth names will be deleted with its home.
            String problem = String.valueOf(refused.getMessage()).replaceFirst(" ?The stack trace is in .*", "");
            String trace = objects(berth.api.get("releases", app), "entries")
                    .filter(entry -> !entry.get("cause").getAsString().equals("fallback"))
                    .limit(1)
                    .filter(entry -> entry.get("outcome").getAsString().equals("refused")
                            && !entry.get("trace").isJsonNull())
                    .map(entry -> "\n" + entry.get("trace").getAsString())
                    .findFirst()
                    .orElse("");
            throw new AssertionError(app + " refused: " + problem + trace);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<JsonObject> objects(JsonObject parent, String field) {
        return parent.getAsJsonArray(field).asList().stream().map(JsonElement::getAsJsonObject);
    }

    private static List<String> texts(JsonObject parent, String field) {
        return parent.getAsJsonArray(field).asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }
}
