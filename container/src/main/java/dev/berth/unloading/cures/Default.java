package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Owner;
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
record Default(String holder, String field, String original) {
    static final List<Default> ALL = List.of(
            new Default("java.lang.System", "out", ""),
            new Default("java.lang.System", "err", ""),
            new Default("java.lang.System", "in", ""),
            new Default("java.lang.System", "props", ""),
            new Default("java.lang.Thread", "defaultUncaughtExceptionHandler", ""),
            new Default("java.net.Authenticator", "theAuthenticator", ""),
            new Default("java.net.ProxySelector", "theProxySelector", "sun.net.spi.DefaultProxySelector"),
            new Default("java.net.CookieHandler", "cookieHandler", ""),
            new Default("java.net.ResponseCache", "theResponseCache", ""),
            new Default("java.net.URL", "factory", ""),
            new Default("java.net.URLConnection", "factory", ""),
            new Default("java.net.URLConnection", "fileNameMap", ""),
            new Default("java.net.Socket", "factory", ""),
            new Default("java.net.ServerSocket", "factory", ""),
            new Default("java.net.DatagramSocket", "factory", ""),
            new Default("java.util.TimeZone", "defaultTimeZone", ""),
            new Default("java.sql.DriverManager", "logWriter", ""),
            new Default("java.sql.DriverManager", "logStream", ""),
            new Default("java.io.ObjectInputFilter$Config", "serialFilter", ""),
            new Default("java.rmi.server.RMISocketFactory", "factory", ""),
            new Default("javax.net.ssl.SSLContext", "defaultContext", ""),
            new Default("javax.net.ssl.HttpsURLConnection", "defaultSSLSocketFactory", ""),
            new Default(
                    "javax.net.ssl.HttpsURLConnection",
                    "defaultHostnameVerifier",
                    "javax.net.ssl.HttpsURLConnection$DefaultHostnameVerifier"),
            new Default("javax.security.auth.login.Configuration", "configuration", ""),
            new Default("javax.naming.spi.NamingManager", "initctx_factory_builder", ""),
            new Default("javax.naming.spi.NamingManager", "object_factory_builder", ""),
            new Default("com.sun.naming.internal.NamingManagerHelper", "object_factory_builder", ""));

    /** The system properties are everyone's, whatever the owner has put into them. */
    static boolean isOwnedBy(Owner owner, Object value) {
        return value instanceof Properties ? owner.owns(value) : owner.wraps(value);
    }

    @Nullable
    Object get() {
        return Jdk.inUse(holder)
                .filter(type -> Jdk.has(type, field))
                .map(type -> Jdk.get(type, field))
                .orElse(null);
    }

    /** The compiler knows that the standard streams change only through their setters. */
    void replace(Object seen, @Nullable Object value) {
        switch (field) {
            case "out" -> System.setOut((PrintStream) value);
            case "err" -> System.setErr((PrintStream) value);
            case "in" -> System.setIn((InputStream) value);
            default -> Jdk.replace(Jdk.inUse(holder).orElseThrow(), field, seen, value);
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
