package dev.berth.feature.releases;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.AppName;
import dev.berth.core.history.Build;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Finds an app's version and commit in what build tools leave in it. A file that cannot be read counts as absent. */
final class Builds {
    private static final String MANIFEST = "META-INF/MANIFEST.MF";
    private static final String MAVEN = "META-INF/maven/";
    private static final String BUILD_INFO = "META-INF/build-info.properties";
    private static final String GIT = AppLayout.CLASSES + "git.properties";
    private static final List<String> VERSION_HEADERS = List.of("Implementation-Version", "Bundle-Version");
    private static final List<String> COMMIT_HEADERS = List.of(
            "Git-Commit",
            "Git-Commit-Id",
            "Git-Revision",
            "SCM-Revision",
            "Build-Revision",
            "Build-Commit",
            "Implementation-SCM-Revision",
            "Implementation-Build");
    private static final List<String> COMMIT_KEYS =
            List.of("git.commit.id", "git.commit.id.full", "git.commit.id.abbrev");
    private static final int LARGEST_FILE = 1 << 20;
    private static final int LONGEST_VALUE = 100;

    private final Snapshot snapshot;

    private Builds(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    /** Where the files name no version, it is the one in a file name such as {@code shop##42.war}. */
    static Build of(Snapshot snapshot, String fileName) {
        return new Builds(snapshot).find(fileName);
    }

    private Build find(String fileName) {
        Manifest manifest = manifest();
        Properties git = properties(GIT);
        List<@Nullable String> versions = new ArrayList<>();
        VERSION_HEADERS.forEach(
                header -> versions.add(manifest.getMainAttributes().getValue(header)));
        versions.add(properties(BUILD_INFO).getProperty("build.version"));
        versions.add(properties(AppLayout.CLASSES + BUILD_INFO).getProperty("build.version"));
        versions.add(mavenVersion(fileName));
        versions.add(git.getProperty("git.build.version"));
        versions.add(AppName.version(fileName).replaceFirst("(?i)\\.war$", ""));

        List<@Nullable String> commits = new ArrayList<>();
        COMMIT_KEYS.forEach(key -> commits.add(git.getProperty(key)));
        COMMIT_HEADERS.forEach(
                header -> commits.add(manifest.getMainAttributes().getValue(header)));
        return new Build(firstUsable(versions), firstUsable(commits));
    }

    /** A WAR with overlays has their files too, and then its own is the one that it is named after. */
    private @Nullable String mavenVersion(String fileName) {
        List<Properties> poms = snapshot.files().subMap(MAVEN, MAVEN + Character.MAX_VALUE).keySet().stream()
                .filter(path -> path.endsWith("/pom.properties"))
                .map(this::properties)
                .toList();
        return poms.stream()
                .filter(pom -> poms.size() == 1
                        || fileName.matches(Pattern.quote(pom.getProperty("artifactId", "")) + "(-\\d.*|##.*|\\.war)?"))
                .findFirst()
                .map(pom -> pom.getProperty("version"))
                .orElse(null);
    }

    /** A placeholder that the build did not fill in, such as {@code ${buildNumber}}, says nothing. */
    private static @Nullable String firstUsable(List<@Nullable String> values) {
        for (String value : values) {
            String text = value == null ? "" : value.strip();
            if (!text.isEmpty() && !text.contains("${") && !(text.startsWith("@") && text.endsWith("@"))) {
                return text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "...";
            }
        }
        return null;
    }

    private Manifest manifest() {
        try {
            String text = text(MANIFEST);
            // The parser ignores a last line that has no end.
            return text.isEmpty()
                    ? new Manifest()
                    : new Manifest(new ByteArrayInputStream((text + "\n").getBytes(UTF_8)));
        } catch (IOException malformed) {
            return new Manifest();
        }
    }

    private Properties properties(String path) {
        Properties properties = new Properties();
        try {
            if (snapshot.files().containsKey(path)) {
                properties.load(new StringReader(text(path)));
            }
            return properties;
        } catch (IOException | IllegalArgumentException malformed) {
            return new Properties();
        }
    }

    private String text(String path) throws IOException {
        String digest = snapshot.files().get(path);
        if (digest == null) {
            return "";
        }
        try (InputStream in =
                BOMInputStream.builder().setPath(snapshot.blob(digest)).get()) {
            return new String(in.readNBytes(LARGEST_FILE), UTF_8);
        }
    }
}
