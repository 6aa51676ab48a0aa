package dev.berth.feature.naming;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import java.util.Locale;
import javax.sql.DataSource;

/** One generation's pool of connections to one database. */
final class Pool {
    private static final long SHORTEST_WAIT_MILLIS = 250;

    private final DriverDataSource driver;
    private final HikariDataSource source;

    /**
     * If the database is unreachable and {@code mustConnect} is set, the generation is refused, so that the running one
     * keeps serving. Otherwise the app starts, so that it need not be redeployed when the database merely starts later
     * than Berth.
     */
    Pool(String app, DataSourceSettings settings, ClassLoader loader, boolean mustConnect) throws Refusal {
        driver = new DriverDataSource(settings, loader);
        source = open(app, settings, mustConnect);
    }

    DataSource source() {
        return source;
    }

    void close() {
        source.close();
        driver.releaseDriver();
    }

    private HikariDataSource open(String app, DataSourceSettings settings, boolean mustConnect) throws Refusal {
        try {
            return new HikariDataSource(config(app, settings, 1));
        } catch (HikariPool.PoolInitializationException e) {
            String what =
                    settings.name + " cannot connect: " + driver.describe(e.getCause() == null ? e : e.getCause());
            String action = "Check the database, and datasource." + settings.name + " in the app's settings.";
            if (mustConnect) {
                throw new Refusal(what, action);
            }
            Log.warn(app + " starts without its database, and keeps trying. " + what, action);
            return new HikariDataSource(config(app, settings, -1));
        }
    }

    private HikariConfig config(String app, DataSourceSettings settings, int failAfterMillis) {
        HikariConfig config = new HikariConfig();
        config.setPoolName(app + " " + settings.name);
        config.setDataSource(driver);
        config.setMaximumPoolSize(settings.poolSize);
        config.setMinimumIdle(1); // Two generations overlap, and full pools would double the load on the database.
        config.setConnectionTimeout(Math.max(SHORTEST_WAIT_MILLIS, settings.waitTime.toMillis()));
        config.setInitializationFailTimeout(failAfterMillis);
        config.setAutoCommit(settings.autoCommit);
        config.setReadOnly(settings.readOnly);
        if (!settings.isolation.equals("default")) {
            config.setTransactionIsolation(
                    "TRANSACTION_" + settings.isolation.toUpperCase(Locale.ROOT).replace('-', '_'));
        }
        if (!settings.initSql.isEmpty()) {
            config.setConnectionInitSql(settings.initSql);
            config.setIsolateInternalQueries(true); // Without auto-commit, the app's first rollback would undo it.
        }
        return config;
    }
}
