package dev.berth.core.config;

/** An app's name is its context path in Tomcat's spelling. */
public final class AppName {
    private AppName() {}

    /** {@code /shop} for {@code shop}, {@code /a/b} for {@code a#b}, and {@code /} for {@code ROOT}. */
    public static String path(String app) {
        return app.equals("ROOT") ? "/" : "/" + app.replace('#', '/');
    }
}
