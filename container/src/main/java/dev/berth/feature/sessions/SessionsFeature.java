package dev.berth.feature.sessions;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Faults;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;
import org.jspecify.annotations.Nullable;

/** The HTTP sessions of all apps. It starts and stops with the server. */
public final class SessionsFeature implements Feature {
    private static final Setting<Duration> SWEEP_TIME = Setting.duration("session-sweep-time", "10s");
    private static final Setting<Duration> ATTRIBUTE_TIME = Setting.duration("session-attribute-time", "10s");
    private static final Setting<String> DATABASE = Setting.text("session-database", "");
    private static final Setting<Duration> DATABASE_TIME = Setting.duration("session-database-time", "5s");

    private final Map<String, SessionHandOver> apps = new ConcurrentHashMap<>();
    private final Map<String, DetachedSessions> detached = new ConcurrentHashMap<>();
    private Home home;
    private Duration attributeTime;
    private @Nullable SessionDatabase database;
    private volatile boolean closed;

    @Override
    public List<Setting<?>> serverSettings() {
        return List.of(SWEEP_TIME, ATTRIBUTE_TIME, DATABASE, DATABASE_TIME);
    }

    /** Refuses a malformed database URL, but not a database that is down. */
    @Override
    public void open(Home home, Settings settings, WebServer web) throws Refusal {
        Server server = web.jetty();
        this.home = home;
        attributeTime = settings.get(ATTRIBUTE_TIME);
        String url = settings.get(DATABASE);
        Duration sweepTime = Duration.ofMillis(Math.max(settings.get(SWEEP_TIME).toMillis(), 50));
        database = url.isEmpty()
                ? null
                : new SessionDatabase(DatabaseUrl.parse(url), settings.get(DATABASE_TIME), sweepTime);
        if (database != null) {
            server.addBean(database, true);
        }
        DaemonThreads.start("berth-sessions", Faults.restarting(() -> sweepEvery(sweepTime, server.getThreadPool())));
    }

    @Override
    public void close() {
        closed = true;
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        return install(generation.app(), generation.name(), generation.context());
    }

    /** Gives a context that has not started its session handler, with the cookie defaults. */
    Hooks install(String app, String generationName, WebAppContext context) {
        SessionHandOver handOver = apps.computeIfAbsent(app, name -> new SessionHandOver());
        BerthSessionHandler handler = database == null
                ? new MemorySessionHandler(
                        generationName,
                        context,
                        handOver,
                        detached.computeIfAbsent(app, this::newDetached),
                        attributeTime)
                : new DatabaseSessionHandler(generationName, context, handOver, new SessionTable(database, app));
        context.setSessionHandler(handler);
        return handler;
    }

    private DetachedSessions newDetached(String app) {
        return new DetachedSessions(
                app, home.data().resolve(app).resolve("sessions").resolve("sessions.bin"));
    }

    /** Each app is swept on a pool thread, since its listeners may block or leave thread-locals behind. */
    private void sweepEvery(Duration interval, Executor pool) {
        for (LockSupport.parkNanos(interval.toNanos()); !closed; LockSupport.parkNanos(interval.toNanos())) {
            apps.values().forEach(app -> app.sweepOn(pool));
        }
    }
}
