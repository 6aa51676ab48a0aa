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
 * Opens a pool's connections with the JDBC driver that the app's loader sees. DriverManager would not give that driver
 * to Berth's code. Secrets are removed from every exception, since it may reach a log, a report or the app.
 */
final class DriverDataSource implements DataSource {
    private final DataSourceSettings settings;
    private final Secrets secrets;
    private volatile @Nullable Driver driver;

    DriverDataSource(DataSourceSettings settings, ClassLoader loader) throws Refusal {
        this.settings = settings;
        secrets = new Secrets(settings.url, settings.properties, System.getenv().values());
        String action = "Put the driver's jar in lib/ or in the app's WEB-INF/lib, and check the URL.";
        try {
            driver = findDriver(loader);
        } catch (ReflectiveOperationException
                | SQLException
                | RuntimeException
                | LinkageError
                | ServiceConfigurationError e) {
            String why = describe(e);
            throw new Refusal("The JDBC driver of " + settings.name + " cannot be loaded: " + why + ".", action);
        }
        if (driver == null) {
            String scheme = settings.url.replaceFirst("(?s)^(jdbc:\\w*:?).*", "$1");
            throw new Refusal("No JDBC driver takes the " + scheme + " URL of " + settings.name + ".", action);
        }
    }

    String describe(Throwable failure) {
        return String.valueOf(secrets.hiddenIn(failure).getMessage());
    }

    /** Threads that used the pool keep references to it after it closes, which must not leak the app's loader. */
    void releaseDriver() {
        driver = null;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Driver current = driver;
        try {
            Connection connection =
                    current == null ? null : current.connect(settings.url, (Properties) settings.properties.clone());
            if (connection == null) {
                throw new SQLException("The driver gave no connection.");
            }
            return connection;
        } catch (SQLException | RuntimeException | LinkageError e) {
            throw secrets.hiddenIn(e);
        }
    }

    private @Nullable Driver findDriver(ClassLoader loader) throws ReflectiveOperationException, SQLException {
        if (!settings.driver.isEmpty()) {
            Driver named = loader.loadClass(settings.driver)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
            return named.acceptsURL(settings.url) ? named : null;
        }
        for (Driver each : ServiceLoader.load(Driver.class, loader)) {
            if (each.acceptsURL(settings.url)) {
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
