package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LoaderScope;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * One JVM-wide default: a static field of the JDK.
 *
 * @param original the class of the JDK's own value, or empty where that is null
 */
record JvmDefault(String holder, String field, String original) {
    static final List<JvmDefault> ALL = List.of(
            new JvmDefault("java.lang.System", "out", ""),
            new JvmDefault("java.lang.System", "err", ""),
            new JvmDefault("java.lang.System", "in", ""),
            new JvmDefault("java.lang.System", "props", ""),
            new JvmDefault("java.lang.Thread", "defaultUncaughtExceptionHandler", ""),
            new JvmDefault("java.net.Authenticator", "theAuthenticator", ""),
            new JvmDefault("java.net.ProxySelector", "theProxySelector", "sun.net.spi.DefaultProxySelector"),
            new JvmDefault("java.net.CookieHandler", "cookieHandler", ""),
            new JvmDefault("java.net.ResponseCache", "theResponseCache", ""),
            new JvmDefault("java.net.URL", "factory", ""),
            new JvmDefault("java.net.URLConnection", "factory", ""),
            new JvmDefault("java.net.URLConnection", "fileNameMap", ""),
            new JvmDefault("java.net.Socket", "factory", ""),
            new JvmDefault("java.net.ServerSocket", "factory", ""),
            new JvmDefault("java.net.DatagramSocket", "factory", ""),
            new JvmDefault("java.util.TimeZone", "defaultTimeZone", ""),
            new JvmDefault("java.sql.DriverManager", "logWriter", ""),
            new JvmDefault("java.sql.DriverManager", "logStream", ""),
            new JvmDefault("java.io.ObjectInputFilter$Config", "serialFilter", ""),
            new JvmDefault("java.rmi.server.RMISocketFactory", "factory", ""),
            new JvmDefault("javax.net.ssl.SSLContext", "defaultContext", ""),
            new JvmDefault("javax.net.ssl.HttpsURLConnection", "defaultSSLSocketFactory", ""),
            new JvmDefault(
                    "javax.net.ssl.HttpsURLConnection",
                    "defaultHostnameVerifier",
                    "javax.net.ssl.HttpsURLConnection$DefaultHostnameVerifier"),
            new JvmDefault("javax.security.auth.login.Configuration", "configuration", ""),
            new JvmDefault("javax.naming.spi.NamingManager", "initctx_factory_builder", ""),
            new JvmDefault("javax.naming.spi.NamingManager", "object_factory_builder", ""),
            new JvmDefault("com.sun.naming.internal.NamingManagerHelper", "object_factory_builder", ""));

    /** The system properties are shared, so they do not become the app's by containing its objects. */
    static boolean isOwnedBy(LoaderScope scope, Object value) {
        return value instanceof Properties ? scope.owns(value) : scope.wraps(value);
    }

    @Nullable
    Object get() {
        return Jdk.inUse(holder)
                .filter(type -> Jdk.has(type, field))
                .map(type -> Jdk.get(type, field))
                .orElse(null);
    }

    /** The standard streams are final fields that the JVM expects to change only through their setters. */
    void replace(Object expected, @Nullable Object value) {
        switch (field) {
            case "out" -> System.setOut((PrintStream) value);
            case "err" -> System.setErr((PrintStream) value);
            case "in" -> System.setIn((InputStream) value);
            default -> Jdk.replace(Jdk.inUse(holder).orElseThrow(), field, expected, value);
        }
    }

    @Nullable
    Object originalValue() throws ReflectiveOperationException {
        return original.isEmpty() ? null : Jdk.create(Class.forName(original));
    }

    @Override
    public String toString() {
        return holder.substring(holder.lastIndexOf('.') + 1) + "." + field;
    }
}
