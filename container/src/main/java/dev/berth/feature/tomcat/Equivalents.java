package dev.berth.feature.tomcat;

import java.util.List;
import java.util.regex.Pattern;

/** What Berth has in place of an item of another container's descriptor. The first row that matches decides. */
final class Equivalents {
    private record Row(String pattern, String advice) {}

    private static final List<Row> ROWS = List.of(
            new Row("^<Parameter>|InitParam", "set param.NAME"),
            new Row("^<Environment>|EnvEntry", "set env.NAME"),
            new Row(
                    "^<Resource(Link)?>.*DataSource|^<Resource(Link)?> jdbc/|jndi\\.Resource",
                    "set datasource.NAME.url, .user and .password"),
            new Row(
                    "^<Resource",
                    "Berth declares only DataSources and plain entries, so the app must make this itself"),
            new Row("RemoteHostValve|InetAccess", "restrict addresses with a RemoteCIDRValve, a filter or a proxy"),
            new Row("RemoteIp|Forwarded", "set proxies in conf/berth.properties"),
            new Row("AccessLog|RequestLog", "set access-log-dir in conf/berth.properties"),
            new Row("Gzip|Compression", "set compression=true in conf/berth.properties"),
            new Row("maxForm", "set max-form-size or max-form-fields in conf/berth.properties"),
            new Row(
                    "Realm|LoginService|securityHandler|security-domain|security-role",
                    "logins are checked against conf/users; add users with 'berth user add'"),
            new Row(
                    "Cookie|useHttpOnly",
                    "use <session-config> in web.xml; session cookies are HttpOnly and SameSite=Lax already"),
            new Row(
                    "^<Manager>|sessionHandler",
                    "HTTP sessions already survive redeploys and restarts; see docs/sessions.md"),
            new Row(
                    "^<Loader>|parentLoaderPriority",
                    "set parent-first=true if lib/ should win over the app's own jars"),
            new Row("^path$|contextPath|context-root|^docBase$", "the name of the drop in deploy/ gives the path"),
            new Row("extraClasspath|^<Resources>", "put the jars in lib/ or in WEB-INF/lib"),
            new Row("reloadable|WatchedResource|anti\\w+Locking|unpackWAR|clearReferences|JarScan", "not needed"),
            new Row("denyUncovered", "put <deny-uncovered-http-methods/> in web.xml"),
            new Row("^<Valve>|Handler", "use a servlet filter or a proxy"));

    private Equivalents() {}

    static String of(String item) {
        return ROWS.stream()
                .filter(row -> Pattern.compile(row.pattern(), Pattern.CASE_INSENSITIVE)
                        .matcher(item)
                        .find())
                .map(Row::advice)
                .findFirst()
                .orElse("Berth has no equivalent");
    }
}
