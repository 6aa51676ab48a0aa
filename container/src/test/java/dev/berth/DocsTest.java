package dev.berth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Setting;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.tool.admin.AdminSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocsTest {
    private static final Path DOCS = Path.of("../docs");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    @Test
    void theSettingsPageListsEverySetting() throws IOException {
        List<String> keys = Stream.of(
                        KnownSettings.ofServer(Features.all()),
                        AdminSettings.SERVER,
                        KnownSettings.ofApp(Features.all()))
                .flatMap(List::stream)
                .map(Setting::key)
                .map(key -> "`" + key + (key.endsWith(".") ? "" : "`"))
                .toList();
        assertThat(Files.readString(DOCS.resolve("settings.md"))).contains(keys);
    }

    @Test
    void everyLinkLeadsToAFileAndHeadingAndTheReadmeLinksEveryPage() throws IOException {
        Path readme = Path.of("../README.md");
        try (Stream<Path> files = Files.list(DOCS)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                assertThat(Files.readString(readme)).contains("(docs/" + page.getFileName() + ")");
                assertLinksExist(page);
            }
        }
        assertLinksExist(readme);
        assertLinksExist(Path.of("../CHANGELOG.md"));
    }

    private static void assertLinksExist(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as("a link in %s", page).exists();
            if (link.group(2) != null) {
                assertThat(anchorsOf(target)).as("%s in %s", link.group(), page).contains(link.group(2));
            }
        }
    }

    /** As GitHub makes them: the heading in lower case, with hyphens for spaces and no punctuation. */
    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readString(page)
                .replaceAll("(?s)```.*?```", "")
                .lines()
                .filter(line -> line.matches("#+ .*"))
                .map(heading -> heading.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT))
                .map(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-'))
                .toList();
    }

    @Test
    void theArchitecturePageNamesEveryPackageAndOnlyClassesThatExist() throws IOException {
        String page = Files.readString(DOCS.resolve("architecture.md"));
        List<Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            sources = files.filter(file -> file.toString().endsWith(".java")).toList();
        }
        assertThat(page)
                .contains(sources.stream()
                        .filter(file -> file.toString().matches(".*/(core|feature|tool)/\\w+/package-info.java"))
                        .map(file -> "`" + file.getParent().getFileName() + "`")
                        .toList());
        assertThat(Pattern.compile("`([A-Z][a-z]\\w+)[.`]")
                        .matcher(page)
                        .results()
                        .map(name -> name.group(1)))
                .isNotEmpty()
                .allMatch(name -> sources.stream().anyMatch(file -> file.endsWith(name + ".java")));
    }
}
