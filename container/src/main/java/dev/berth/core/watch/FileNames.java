package dev.berth.core.watch;

import dev.berth.core.config.Problem;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a file's name alone says about it. */
public final class FileNames {
    public static final List<String> INDEX_PAGES = List.of("index.html", "index.htm", "index.jsp");

    private static final Set<String> SYSTEM_FILES =
            Set.of("__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".svn", ".hg", "lost+found", "@eadir");
    private static final List<String> TEMPORARY_ENDS =
            List.of("~", ".swp", ".swo", ".swx", ".tmp", "___", ":zone.identifier", ".bak", ".orig");
    private static final List<String> TRANSFER_ENDS = List.of(".part", ".partial", ".filepart", ".crdownload");
    private static final List<String> BACKUP_ENDS = List.of(".old", ".download");

    /** As .env.docker does. The six characters that rsync adds are random letters and digits, of both cases. */
    private static final Pattern ENDS_IN_A_WORD = Pattern.compile(".*\\.(?:[A-Z]?[a-z\\d]+|[A-Z\\d]+|[^.]*[-_][^.]*)");

    private FileNames() {}

    /** Whether a desktop or a version control system made this file, as with .DS_Store or .git. */
    public static boolean isSystemFile(String name) {
        return name.startsWith("._") || SYSTEM_FILES.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Whether an entry of deploy/, lib/ or conf/apps/ is ignored without a message. */
    static boolean isIgnored(String name) {
        return name.startsWith(".") || name.startsWith("~$") || isTemporary(name) || endsIn(name, BACKUP_ENDS);
    }

    /** The same inside a directory drop, where an app may well read a hidden file of its own, such as .env. */
    public static boolean isIgnoredInside(String folder, String name) {
        if (name.startsWith(".") && !name.equals(".well-known")) {
            boolean toolMade = name.startsWith(".#") || name.startsWith(".nfs");
            if (toolMade || !isPrivate(folder) || folder.equals("WEB-INF/lib/") || name.endsWith(".class")) {
                return true;
            }
            if (ENDS_IN_A_WORD.matcher(name).matches() && !endsIn(name, TRANSFER_ENDS)) {
                return isSystemFile(name) || endsIn(name, TEMPORARY_ENDS);
            }
        }
        return isTemporary(name);
    }

    /** Whether this is the temporary name of an upload in progress. rsync writes to .NAME.XXXXXX. */
    static boolean isTransfer(String name) {
        return endsIn(name, TRANSFER_ENDS)
                || (name.startsWith(".") && name.length() > 7 && name.lastIndexOf('.') == name.length() - 7);
    }

    /** Whether a path within an app is one that no request can fetch. */
    public static boolean isPrivate(String path) {
        return path.startsWith("WEB-INF/") || path.startsWith("META-INF/");
    }

    public static boolean endsIn(String name, List<String> lowerCaseEnds) {
        for (String end : lowerCaseEnds) {
            if (name.regionMatches(true, name.length() - end.length(), end, 0, end.length())) {
                return true;
            }
        }
        return false;
    }

    /** Whether the JVM can encode this file name. It uses the locale's charset, which under POSIX has no accents. */
    public static boolean canEncode(String name) {
        try {
            var unused = Path.of(name);
            return name.indexOf('\ufffd') < 0;
        } catch (InvalidPathException e) {
            return false;
        }
    }

    public static Problem cannotEncode(String name) {
        String encoding = System.getProperty("sun.jnu.encoding");
        return new Problem(
                "The name " + name + " cannot be expressed in " + encoding + ", the encoding of Berth's locale.",
                "UTF-8".equals(encoding)
                        ? "Rename it."
                        : "Start Berth with LC_CTYPE=C.UTF-8 and no LC_ALL, or rename it.");
    }

    private static boolean isTemporary(String name) {
        return isSystemFile(name)
                || isTransfer(name)
                || endsIn(name, TEMPORARY_ENDS)
                || (name.startsWith("#") && name.endsWith("#"));
    }
}
