package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where a pool gets new connections: the driver as the app's loader sees it, which DriverManager would not give to
 * Berth. No failure leaves here with a secret in it, whether for the pool's log, a report or the app.
 */
final class Connections implements DataSource {
    private final DataSourceSettings database;
    private final Secrets secrets;
    private volatile @Nullable Driver driver;

    Connections(DataSourceSettings database, ClassLoader loader) throws Refusal {
        this.database = database;
        secrets = new Secrets(database.url, database.properties, System.getenv().values());
        String action = "Put the driver's jar in lib/ or in the app's WEB-INF/lib, and check the URL.";
        try {
            driver = find(loader);
        } catch (ReflectiveOperationException
                | SQLException
                | RuntimeException
                | LinkageError
                | ServiceConfigurationError e) {
            String why = describe(e);
            throw new Refusal("The JDBC driver of " + database.name + " cannot be loaded: " + why + ".", action);
        }
        if (driver == null) {
            String kind = database.url.replaceFirst("(?s)^(jdbc:\\w*:?).*", "$1");
            throw new Refusal("No JDBC driver takes the " + kind + " URL of " + database.name + ".", action);
        }
    }

    String describe(Throwable failure) {
        return String.valueOf(secrets.hiddenIn(failure).getMessage());
    }

    /** Threads that used a pool still refer to it for a while, and must not hold the app's loader by that. */
    void forgetDriver() {
        driver = null;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Driver current = driver;
        try {
            Connection made =
                    current == null ? null : current.connect(database.url, (Properties) database.properties.clone());
            if (made == null) {
                throw new SQLException("The driver gave no connection.");
            }
            return made;
        } catch (SQLException | RuntimeException | LinkageError e) {
            throw secrets.hiddenIn(e);
        }
    }

    private @Nullable Driver find(ClassLoader loader) throws ReflectiveOperationException, SQLException {
        if (!database.driver.isEmpty()) {
            Driver named = loader.loadClass(database.driver)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
            return named.acceptsURL(database.url) ? named : null;
        }
        for (Driver each : ServiceLoader.load(Driver.class, loader)) {
            if (each.acceptsURL(database.url)) {
                return each;
            }
        }
        return null;
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("A pool has one user.");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("This DataSource wraps no " + type.getName() + ".");
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
