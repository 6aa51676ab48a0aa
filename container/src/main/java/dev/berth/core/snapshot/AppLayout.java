package dev.berth.core.snapshot;

import dev.berth.core.watch.FileNames;
import java.util.List;

/** What a path within an app stands for. The path of a folder ends in a slash. */
final class AppLayout {
    static final String CLASSES = "WEB-INF/classes/";
    static final String LIB = "WEB-INF/lib/";
    static final String WEB_XML = "WEB-INF/web.xml";

    private static final List<String> JSP = List.of(".jsp", ".jspx", ".jspf", ".tag", ".tagx", ".tagf");
    private static final List<String> JAR = List.of(".jar");
    private static final List<String> CLASS = List.of(".class");

    private AppLayout() {}

    static boolean isFolder(String path) {
        return path.endsWith("/");
    }

    static boolean isLibrary(String path) {
        return path.startsWith(LIB) && path.indexOf('/', LIB.length()) < 0 && FileNames.endsIn(path, JAR);
    }

    static boolean isOwnClass(String path) {
        return path.startsWith(CLASSES)
                && path.endsWith(".class")
                && !path.startsWith(CLASSES + "META-INF/")
                && !path.endsWith("/module-info.class");
    }

    static boolean isJsp(String path) {
        return FileNames.endsIn(path, JSP);
    }

    /** Whether an edit of this path can show without a new generation. */
    static boolean isPage(String path) {
        return isFolder(path) || isJsp(path) || !FileNames.isPrivate(path);
    }

    /** Whether a file that an app wrote could run in, or configure, the next generation. */
    static boolean isCode(String path) {
        return isJsp(path) || FileNames.endsIn(path, JAR) || FileNames.endsIn(path, CLASS) || path.equals(WEB_XML);
    }
}
