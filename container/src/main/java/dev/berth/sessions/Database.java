package dev.berth.sessions;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.berth.problem.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.session.DatabaseAdaptor;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.jspecify.annotations.Nullable;

/** The pool of connections to the session database, which may be down at any time, the start included. */
final class Database extends AbstractLifeCycle {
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

    final DatabaseAdaptor adaptor = new DatabaseAdaptor();

    private final AtomicReference<State> state = new AtomicReference<>(State.UNKNOWN);
    private final DatabaseUrl url;
    private final HikariDataSource pool;
    private volatile long restUntil = System.nanoTime();

    private enum State {
        UNKNOWN,
        UP,
        DOWN
    }

    Database(DatabaseUrl url, Duration patience) {
        this.url = url;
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
        config.setThreadFactory(Database::newThread);
        pool = new HikariDataSource(config);
        adaptor.setDatasource(pool);
    }

    Connection connect() throws SQLException {
        return pool.getConnection();
    }

    /** Runs statements. Any failure becomes a 503, and the log tells when failures begin and end. */
    <T extends @Nullable Object> T run(Callable<T> work) {
        if (System.nanoTime() - restUntil < 0) {
            throw unavailable();
        }
        try {
            if (state.get() != State.UP) {
                prepare();
            }
            T result = work.call();
            if (state.getAndSet(State.UP) != State.UP) {
                Log.info("HTTP sessions are kept in " + url);
            }
            return result;
        } catch (Exception e) {
            restUntil = System.nanoTime() + REST.toNanos();
            if (state.getAndSet(State.DOWN) != State.DOWN) {
                Log.warn(
                        "the session database " + url + " is unavailable: " + reason(e),
                        "Requests that need a session fail with 503 until it is back.");
            }
            throw unavailable();
        }
    }

    /** Connects in the background, so that the log shows a wrong address or password before a user meets it. */
    @Override
    protected void doStart() {
        newThread(() -> {
                    try {
                        run(() -> true);
                    } catch (SessionUnavailable ignored) {
                        // It is in the log.
                    }
                })
                .start();
    }

    @Override
    protected void doStop() {
        pool.close();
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

    /** The pool makes threads during requests, and they must inherit nothing from the app. */
    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, "berth-sessions", 0, false);
        thread.setContextClassLoader(Database.class.getClassLoader());
        thread.setDaemon(true);
        return thread;
    }
}
