package dev.berth.feature.naming;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import javax.sql.DataSource;

/** One generation's pool of connections to one database. */
final class Pool {
    private static final long SHORTEST_WAIT_MILLIS = 250;

    private final Connections connections;
    private final HikariDataSource source;

    /**
     * A database that does not answer refuses a generation that would replace another. Otherwise the app starts, so
     * that it need not be deployed again when the database is merely later than Berth.
     */
    Pool(String app, DataSourceSettings database, ClassLoader loader, boolean mustConnect) throws Refusal {
        connections = new Connections(database, loader);
        source = open(app, database, mustConnect);
    }

    DataSource source() {
        return source;
    }

    void close() {
        source.close();
        connections.forgetDriver();
    }

    private HikariDataSource open(String app, DataSourceSettings database, boolean mustConnect) throws Refusal {
        try {
            return new HikariDataSource(config(app, database, 1));
        } catch (HikariPool.PoolInitializationException e) {
            String what =
                    database.name + " cannot connect: " + connections.describe(e.getCause() == null ? e : e.getCause());
            String action = "Check the database, and datasource." + database.name + " in the app's settings.";
            if (mustConnect) {
                throw new Refusal(what, action);
            }
            Log.warn(app + " starts without its database, and keeps trying. " + what, action);
            return new HikariDataSource(config(app, database, -1));
        }
    }

    private HikariConfig config(String app, DataSourceSettings database, int failAfterMillis) {
        HikariConfig config = new HikariConfig();
        config.setPoolName(app + " " + database.name);
        config.setDataSource(connections);
        config.setMaximumPoolSize(database.poolSize);
        config.setMinimumIdle(1); // Two generations overlap, and full pools would double the load on the database.
        config.setConnectionTimeout(Math.max(SHORTEST_WAIT_MILLIS, database.waitTime.toMillis()));
        config.setInitializationFailTimeout(failAfterMillis);
        return config;
    }
}
