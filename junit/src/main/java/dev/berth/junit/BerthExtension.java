package dev.berth.junit;

import dev.berth.junit.TemporaryBerth.Furnishing;
import dev.berth.junit.internal.BerthProcess.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs Berth for tests, in a JVM of its own and on free ports of the loopback address. Berth starts with the first
 * {@link #deploy}. In a static field it serves the whole class, and in an instance field one test.
 *
 * <pre>
 * &#64;RegisterExtension static final BerthExtension berth = new BerthExtension();
 *
 * var shop = berth.deploy("shop", Path.of("target/shop.war"));
 * get(shop.uri("/cart")).then().statusCode(200);
 * shop.redeploy();
 * shop.assertUnloaded();
 * </pre>
 */
public final class BerthExtension
        implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private final List<String> jvmOptions = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private final Map<String, Properties> settings = new HashMap<>();
    private final List<Furnishing> furnishings = new ArrayList<>(List.of((home, launcher) -> writeSettings(home)));

    /** The outermost class or test that it is registered for. */
    private @Nullable String scope;

    private @Nullable TemporaryBerth running;

    /** Adds options for Berth's JVM, such as {@code -Dspring.profiles.active=test}. */
    public synchronized BerthExtension jvmOptions(String... options) {
        requireNotStarted();
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Sets an environment variable, in addition to those of the test. */
    public synchronized BerthExtension environment(String name, String value) {
        requireNotStarted();
        environment.put(name, value);
        return this;
    }

    /** Sets a key of {@code conf/berth.properties}. */
    public BerthExtension setting(String key, String value) {
        return set("conf/berth.properties", key, value);
    }

    /** Sets a key of the app's settings, such as {@code datasource.jdbc/shop.url}. */
    public BerthExtension appSetting(String app, String key, String value) {
        return set("conf/apps/" + app + ".properties", key, value);
    }

    /** Adds a jar to the shared libraries. */
    public BerthExtension lib(Path jar) {
        return furnish((home, launcher) ->
                Files.copy(jar, Files.createDirectories(home.resolve("lib")).resolve(jar.getFileName())));
    }

    /** Adds a user who can log in to apps by BASIC or FORM. */
    public BerthExtension user(String name, String password, String... roles) {
        List<String> command = new ArrayList<>(List.of("user", "add"));
        List.of(roles).forEach(role -> command.add("--role=" + role));
        command.addAll(List.of("--", name));
        return furnish((home, launcher) -> {
            Result result = launcher.withoutJvmOptions().run(command, password + "\n");
            if (result.exit() != 0) {
                throw new IllegalArgumentException(result.all().strip());
            }
        });
    }

    /**
     * Deploys a WAR, or a directory that is laid out like one, and returns once it serves.
     *
     * @param name {@code shop} serves at {@code /shop}, and {@code ROOT} at {@code /}
     * @throws AssertionError with Berth's reason and the app's stack trace, where it is refused
     */
    public DeployedApp deploy(String name, Path war) {
        return new DeployedApp(berth(), name, war);
    }

    /** What Berth and its apps have printed so far. */
    public synchronized String log() {
        return running == null ? "" : running.log();
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        enter(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        enter(context);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        leave(context);
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        leave(context);
    }

    private synchronized void enter(ExtensionContext context) {
        if (scope == null) {
            scope = context.getUniqueId();
        }
        context.getStore(ExtensionContext.Namespace.create(this)).put("logged", log().length());
    }

    /** The home is deleted, so a failed test gets its part of the log in its own output. */
    private synchronized void leave(ExtensionContext context) throws IOException {
        if (context.getExecutionException().isPresent() && running != null) {
            int before =
                    context.getStore(ExtensionContext.Namespace.create(this)).getOrDefault("logged", Integer.class, 0);
            System.err.println("Berth's log:\n" + log().substring(before));
        }
        if (context.getUniqueId().equals(scope)) {
            scope = null;
            try (TemporaryBerth closing = running) {
                running = null;
            }
        }
    }

    private synchronized TemporaryBerth berth() {
        try {
            if (running == null) {
                running = new TemporaryBerth(jvmOptions, environment, furnishings);
            }
            return running;
        } catch (IOException e) {
            throw new UncheckedIOException("Berth cannot be started: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Berth's start was interrupted.", e);
        }
    }

    private synchronized BerthExtension furnish(Furnishing furnishing) {
        requireNotStarted();
        furnishings.add(furnishing);
        return this;
    }

    private synchronized BerthExtension set(String file, String key, String value) {
        requireNotStarted();
        settings.computeIfAbsent(file, first -> new Properties()).setProperty(key, value);
        return this;
    }

    private void writeSettings(Path home) throws IOException {
        Files.createDirectories(home.resolve("conf/apps"));
        for (Map.Entry<String, Properties> file : settings.entrySet()) {
            try (Writer out = Files.newBufferedWriter(home.resolve(file.getKey()))) {
                file.getValue().store(out, null);
            }
        }
    }

    private void requireNotStarted() {
        if (running != null) {
            throw new IllegalStateException("Berth runs already. Configure it before the first deploy.");
        }
    }
}
