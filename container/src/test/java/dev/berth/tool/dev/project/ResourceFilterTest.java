package dev.berth.tool.dev.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceFilterTest {
    private static final ResourceFilter FILTER =
            new ResourceFilter(List.of("${*}", "@"), "\\", Map.of("name", "caf\u00e9 $1"), "UTF-8");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${name} and @name@       | caf\u00e9 $1 and caf\u00e9 $1
            ann@example.org @name@   | ann@example.org caf\u00e9 $1
            ${unknown} ${port:8080}  | ${unknown} ${port:8080}
            \\${name}                | ${name}
            """)
    void replacesWhatMavenKnows(String text, String filtered) {
        assertThat(FILTER.apply(text.getBytes(UTF_8))).asString(UTF_8).isEqualTo(filtered);
    }

    @Test
    void leavesAPictureWhole() {
        byte[] picture = {(byte) 0x89, 'P', '@', (byte) 0xFF};

        assertThat(FILTER.apply(picture.clone())).isEqualTo(picture);
    }
}
