package dev.berth.core.engine;

import static com.google.common.jimfs.PathNormalization.CASE_FOLD_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactNamesTest {
    @ParameterizedTest
    @CsvSource({"admin/page.jsp, true", "admin, true", "admin/page.Jsp, false", "ADMIN/page.jsp, false", "ADMIN, false"
    })
    void whereCaseIsIgnoredOnlyTheListedSpellingCounts(String name, boolean exact) throws IOException {
        Configuration ignoringCase = Configuration.unix().toBuilder()
                .setNameCanonicalNormalization(CASE_FOLD_ASCII)
                .build();
        try (FileSystem files = Jimfs.newFileSystem(ignoringCase)) {
            Path root = files.getPath("/root");
            Files.createFile(Files.createDirectories(root.resolve("admin")).resolve("page.jsp"));
            ExactNames names = new ExactNames(root);
            Path file = root.resolve(name);

            assertThat(file).exists();
            assertThat(names.isExact(file, file.toRealPath())).as("on macOS").isEqualTo(exact);
            assertThat(names.isExact(file, file))
                    .as("on Linux, whose real path keeps the spelling")
                    .isEqualTo(exact);
        }
    }
}
