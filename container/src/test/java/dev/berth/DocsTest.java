package dev.berth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Setting;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.tool.admin.AdminSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocsTest {
    private static final Path DOCS = Path.of("../docs");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");

    @Test
    void theSettingsPageListsEverySetting() throws IOException {
        List<String> keys = Stream.of(KnownSettings.SERVER, AdminSettings.SERVER, KnownSettings.APP)
                .flatMap(List::stream)
                .map(Setting::key)
                .map(key -> "`" + key + (key.endsWith(".") ? "" : "`"))
                .toList();
        assertThat(Files.readString(DOCS.resolve("settings.md"))).contains(keys);
    }

    @Test
    void everyLinkLeadsToAFileAndTheReadmeLinksEveryPage() throws IOException {
        Path readme = Path.of("../README.md");
        try (Stream<Path> files = Files.list(DOCS)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                assertThat(Files.readString(readme)).contains("(docs/" + page.getFileName() + ")");
                assertLinksExist(page);
            }
        }
        assertLinksExist(readme);
    }

    private static void assertLinksExist(Path page) throws IOException {
        LINK.matcher(Files.readString(page))
                .results()
                .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                        .as("a link in %s", page)
                        .exists());
    }
}
