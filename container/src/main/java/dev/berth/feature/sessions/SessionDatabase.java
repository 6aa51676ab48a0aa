package dev.berth.feature.sessions;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.session.DatabaseAdaptor;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.jspecify.annotations.Nullable;

/** The pool of connections to the session database, which may be down at any time, the start included. */
final class SessionDatabase extends AbstractLifeCycle {
    /** After a failure, requests fail at once for this long, so that they do not queue up for their own time-outs. */
    private static final Duration REST = Duration.ofMillis(500);

    /** Jetty's columns, with no limit on an app's name. The lock lets several nodes start together. */
    private static final String CREATE_TABLE = """
            do $$ begin
                perform pg_advisory_xact_lock(hashtext('berth_sessions'));
                if to_regclass('berth_sessions') is null then
                    create table berth_sessions (
                        sessionId text, contextPath text, virtualHost text, lastNode text,
                        accessTime bigint, lastAccessTime bigint, createTime bigint, cookieTime bigint,
                        lastSavedTime bigint, expiryTime bigint, maxInterval bigint, map bytea,
                        primary key (sessionId, contextPath, virtualHost));
                    create index on berth_sessions (expiryTime);
                end if;
            end $$""";

    private static final Duration ORPHANED_AFTER = Duration.ofDays(1);
    private static final String SURVEY = """
            with orphans as (delete from berth_sessions where expiryTime between 1 and ?)
            select distinct contextPath from berth_sessions where expiryTime between 1 and ?""";

    final DatabaseAdaptor adaptor = new DatabaseAdaptor();

    private final Set<String> due = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService surveyor =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("berth-sessions"));
    private final Duration surveyTime;
    private final DatabaseUrl url;
    private final HikariDataSource pool;
    private volatile State state = State.UNKNOWN;
    private volatile long lastOutcome;

    private enum State {
        UNKNOWN,
        UP,
        DOWN
    }

    SessionDatabase(DatabaseUrl url, Duration patience, Duration surveyTime) {
        this.url = url;
        this.surveyTime = surveyTime;
        HikariConfig config = new HikariConfig();
        config.setPoolName("berth-sessions");
        config.setDriverClassName("org.postgresql.Driver");
        config.setJdbcUrl(url.address());
        config.addDataSourceProperty("ApplicationName", "Berth");
        config.addDataSourceProperty("socketTimeout", String.valueOf(Math.max(patience.toSeconds(), 15)));
        url.parameters().forEach(config::addDataSourceProperty);
        config.setConnectionTimeout(Math.max(patience.toMillis(), 250));
        config.setValidationTimeout(config.getConnectionTimeout());
        config.setMinimumIdle(1);
        config.setInitializationFailTimeout(-1);
        config.setThreadFactory(DaemonThreads.named("berth-sessions"));
        pool = new HikariDataSource(config);
        adaptor.setDatasource(pool);
    }

    Connection connect() throws SQLException {
        return pool.getConnection();
    }

    /** Runs statements. Any failure becomes a 503, and the log tells when failures begin and end. */
    <T extends @Nullable Object> T run(Callable<T> work) {
        long began = System.nanoTime();
        if (state == State.DOWN && began - lastOutcome < REST.toNanos()) {
            throw unavailable();
        }
        try {
            if (state != State.UP) {
                prepare();
            }
            T result = work.call();
            succeeded();
            return result;
        } catch (Exception e) {
            failed(began, e);
            throw unavailable();
        }
    }

    /** Whether the app had expired rows at the last survey. It says so once. */
    boolean isDue(String app) {
        return due.remove(app);
    }

    @Override
    protected void doStart() {
        var unused = surveyor.scheduleWithFixedDelay(this::survey, 0, surveyTime.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    protected void doStop() {
        surveyor.shutdownNow();
        pool.close();
    }

    /** One look for all apps. It also puts a wrong address or password in the log before a user meets it. */
    private void survey() {
        long now = System.currentTimeMillis();
        try {
            due.addAll(run(() -> {
                try (Connection connection = connect();
                        PreparedStatement statement = connection.prepareStatement(SURVEY)) {
                    statement.setLong(1, now - ORPHANED_AFTER.toMillis());
                    statement.setLong(2, now);
                    ResultSet rows = statement.executeQuery();
                    List<String> apps = new ArrayList<>();
                    while (rows.next()) {
                        apps.add(rows.getString(1));
                    }
                    return apps;
                }
            }));
        } catch (SessionUnavailable ignored) {
            // It is in the log.
        }
    }

    private synchronized void succeeded() {
        if (state != State.UP) {
            Log.info("HTTP sessions are kept in " + url);
        }
        lastOutcome = System.nanoTime();
        state = State.UP;
    }

    /** A failure is no outage if something else has succeeded meanwhile. */
    private synchronized void failed(long began, Exception failure) {
        if (state == State.UP && lastOutcome - began > 0) {
            Log.warn("a statement failed in the session database " + url + ": " + reason(failure));
            return;
        }
        if (state != State.DOWN && isRunning()) {
            Log.warn(
                    "the session database " + url + " is unavailable: " + reason(failure),
                    "Requests that need a session fail with 503 until it is back.");
        }
        lastOutcome = System.nanoTime();
        state = State.DOWN;
    }

    private void prepare() throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(CREATE_TABLE);
            adaptor.adaptTo(connection.getMetaData());
        }
    }

    /** The pool's time-out carries the driver's own words as its cause. */
    private static String reason(Throwable failure) {
        return failure.getCause() instanceof SQLException cause
                ? reason(cause)
                : failure instanceof SQLException ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    private static SessionUnavailable unavailable() {
        return new SessionUnavailable("The session database is unavailable. Please try again shortly.");
    }
}
