package dev.berth.core.config;

import java.text.Normalizer;

/** An app's name is its context path in Tomcat's spelling, and a drop may add a version: {@code a#b##42.war}. */
public final class AppName {
    private static final String VERSION_MARK = "##";
    private static final String WAR = ".war";

    private AppName() {}

    /** {@code /shop} for {@code shop}, {@code /a/b} for {@code a#b}, and {@code /} for {@code ROOT}. */
    public static String path(String app) {
        return app.equals("ROOT") ? "/" : "/" + app.replace('#', '/');
    }

    /** {@code shop} for {@code shop}, {@code shop.war} and {@code shop##42.WAR}. */
    public static String ofFile(String fileName) {
        int stem = fileName.length() - WAR.length();
        boolean isWar = fileName.regionMatches(true, stem, WAR, 0, WAR.length());
        return withoutVersion(isWar ? fileName.substring(0, stem) : fileName);
    }

    /** {@code shop} for {@code shop##42}. Accents are composed, since macOS writes them apart and browsers do not. */
    public static String withoutVersion(String name) {
        int mark = markIn(name);
        String app = mark < 0 ? name : name.substring(0, mark);
        return app.chars().allMatch(c -> c < 0x80) ? app : Normalizer.normalize(app, Normalizer.Form.NFC);
    }

    /** {@code 42} for {@code shop##42}, and empty where there is no version. */
    public static String version(String name) {
        int mark = markIn(name);
        return mark < 0 ? "" : name.substring(mark + VERSION_MARK.length());
    }

    /** A path has no version, so it stays whole and is refused as a name. */
    private static int markIn(String name) {
        return name.contains("/") || name.contains("\\") ? -1 : name.indexOf(VERSION_MARK);
    }
}
