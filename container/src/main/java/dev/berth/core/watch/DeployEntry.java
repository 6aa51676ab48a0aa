package dev.berth.core.watch;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Problem;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A name in {@code deploy/}, read in Tomcat's spelling: {@code a#b##42.war} is version 42 of the app a#b. */
record DeployEntry(Path path, String app, String version, Kind kind) {
    enum Kind {
        /** A jar or an EAR, which someone may have taken for a WAR. */
        OTHER_ARCHIVE,
        DIRECTORY,
        WAR
    }

    /** Every name in the folder that is not ignored, by app. Nothing but the folder itself is read. */
    static Map<String, List<DeployEntry>> byApp(Path deploy) throws IOException {
        Map<String, List<DeployEntry>> entries = new HashMap<>();
        for (Path path : Listing.children(deploy)) {
            of(path).ifPresent(entry ->
                    entries.computeIfAbsent(entry.app, app -> new ArrayList<>()).add(entry));
        }
        return entries;
    }

    static Optional<DeployEntry> of(Path path) {
        String name = path.getFileName().toString();
        if (FileNames.isIgnored(name)) {
            return Optional.empty();
        }
        Kind kind = FileNames.endsIn(name, List.of(".war"))
                ? Kind.WAR
                : FileNames.endsIn(name, List.of(".jar", ".ear")) ? Kind.OTHER_ARCHIVE : Kind.DIRECTORY;
        String base = kind == Kind.DIRECTORY ? name : name.substring(0, name.length() - 4);
        return Optional.of(new DeployEntry(path, AppName.withoutVersion(base), AppName.version(base), kind));
    }

    /** What is wrong with an app's name, if anything. */
    static Optional<Problem> nameProblem(String app) {
        if (!FileNames.canEncode(app)) {
            return Optional.of(FileNames.cannotEncode(app));
        }
        boolean usable = app.chars().noneMatch(c -> Character.isISOControl(c) || "/\\;%?*".indexOf(c) >= 0);
        for (String segment : app.split("#", -1)) {
            usable &= !segment.isBlank() && !segment.equals(".") && !segment.equals("..");
        }
        return usable
                ? Optional.empty()
                : Optional.of(new Problem(
                        "\"" + app + "\" cannot be an app's name, since no request could reach its path.",
                        "Choose a name without / \\ ; % ? * and with a word on each side of every #."));
    }

    /** This entry with its real kind, or empty if it is gone or is a folder that holds no app. */
    Optional<DeployEntry> onDisk() throws IOException {
        try {
            FileStamp stamp = FileStamp.of(path);
            if (!stamp.isDirectory()) {
                return stamp.isFile() && kind != Kind.DIRECTORY ? Optional.of(this) : Optional.empty();
            }
            // A folder that cannot be searched has not gone away.
            boolean isApp = !Files.notExists(path.resolve("WEB-INF"))
                    || FileNames.INDEX_PAGES.stream().anyMatch(page -> Files.exists(path.resolve(page)));
            return isApp ? Optional.of(new DeployEntry(path, app, version, Kind.DIRECTORY)) : Optional.empty();
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException e) {
            if (Listing.isLoop(path)) {
                return Optional.of(this);
            }
            throw e;
        }
    }

    /** Positive where this entry serves rather than the other. */
    int comparePrecedence(DeployEntry other) {
        if (kind == Kind.OTHER_ARCHIVE || other.kind == Kind.OTHER_ARCHIVE) {
            return kind.compareTo(other.kind);
        }
        int byVersion = Arrays.compare(parts(version), parts(other.version), DeployEntry::compareParts);
        return byVersion != 0 ? byVersion : kind.compareTo(other.kind);
    }

    String name() {
        return "deploy/" + path.getFileName();
    }

    private static String[] parts(String version) {
        return version.isEmpty() ? new String[0] : version.split("(?<=\\d)(?=\\D)|(?<=\\D)(?=\\d)", -1);
    }

    private static int compareParts(String one, String other) {
        return (one + other).matches("\\d+")
                ? new BigInteger(one).compareTo(new BigInteger(other))
                : one.compareTo(other);
    }
}
