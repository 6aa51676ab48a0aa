package dev.berth.core.snapshot;

import dev.berth.core.watch.FileNames;
import java.util.List;

/** What a path within an app stands for. The path of a folder ends in a slash. */
public final class AppLayout {
    public static final String CLASSES = "WEB-INF/classes/";
    static final String LIB = "WEB-INF/lib/";
    public static final String WEB_XML = "WEB-INF/web.xml";

    private static final List<String> JSP = List.of(".jsp", ".jspx", ".jspf", ".tag", ".tagx", ".tagf");
    private static final List<String> JAR = List.of(".jar");

    private AppLayout() {}

    public static boolean isFolder(String path) {
        return path.endsWith("/");
    }

    public static boolean isLibrary(String path) {
        return path.startsWith(LIB) && path.indexOf('/', LIB.length()) < 0 && FileNames.endsIn(path, JAR);
    }

    public static boolean isOwnClass(String path) {
        return path.startsWith(CLASSES)
                && path.endsWith(".class")
                && !path.startsWith(CLASSES + "META-INF/")
                && !path.endsWith("/module-info.class");
    }

    public static boolean isJsp(String path) {
        return FileNames.endsIn(path, JSP);
    }

    /** Whether an edit of this path can show without a new generation. */
    public static boolean isPage(String path) {
        return isFolder(path) || isJsp(path) || !FileNames.isPrivate(path);
    }
}
