package dev.berth.core.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    private static final Setting<Integer> PORT = Setting.number("admin-port", 1, 0, 65_535);
    private static final Setting<Duration> TIME = Setting.duration("drain-time", "60s");
    private static final Setting<String> PARAM = Setting.family("param.");

    @TempDir
    Path folder;

    private Settings read(byte[] file, Map<String, String> flags, Map<String, String> environment) throws Exception {
        Home home = new Home(folder);
        Files.createDirectories(home.conf());
        Files.write(home.settings(), file);
        return Settings.ofServer(home, List.of(PORT, TIME, PARAM), flags, environment);
    }

    private Settings read(String file) throws Exception {
        return read(file.getBytes(UTF_8), Map.of(), Map.of("SECRET", "a$1\\b"));
    }

    @Test
    void flagsWinOverVariablesOverTheFileOverDefaults() throws Exception {
        byte[] file = "admin-port=2".getBytes(UTF_8);
        Map<String, String> environment = Map.of("BERTH_ADMIN_PORT", "3");
        assertThat(read("").get(PORT)).isEqualTo(1);
        assertThat(read(file, Map.of(), Map.of()).get(PORT)).isEqualTo(2);
        assertThat(read(file, Map.of(), environment).get(PORT)).isEqualTo(3);
        assertThat(read(file, Map.of("admin-port", "4"), environment).get(PORT)).isEqualTo(4);
    }

    @Test
    void aFileAsEditorsSaveItReadsLikeACleanOne() throws Exception {
        String text = "\ufeffdrain-time = 5 s\u00a0 \r\n\r\n# note\r\nparam.town=Malmö\t\r\n";
        for (var charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
            Settings settings = read(text.getBytes(charset), Map.of(), Map.of());
            assertThat(settings.get(TIME)).isEqualTo(Duration.ofSeconds(5));
            assertThat(settings.under(PARAM)).isEqualTo(Map.of("town", "Malmö"));
        }
    }

    @Test
    void whatIsAmbiguousIsRefusedWithItsCause() {
        assertThatThrownBy(() -> read("param.town=Malmö\n".getBytes(ISO_8859_1), Map.of(), Map.of()))
                .hasMessageContaining("is not UTF-8");
        assertThatThrownBy(() -> read("admin-port=1\nadmin-port=2")).hasMessageContaining("admin-port is set twice");
        assertThatThrownBy(() -> read("drain-time=5")).hasMessageContaining("with its unit");
        assertThatThrownBy(() -> read("drain-time=999999999999d")).hasMessageContaining("must be a time");
        assertThatThrownBy(() -> read("admin_port=5")).hasMessageContaining("Did you mean admin-port?");
    }

    @Test
    void aValueMayComeFromTheEnvironmentAndIsNeverShown() throws Exception {
        assertThat(read("param.key=<${env:SECRET}>").under(PARAM)).isEqualTo(Map.of("key", "<a$1\\b>"));
        assertThatThrownBy(() -> read("admin-port=${env:SECRET}"))
                .hasMessageContaining("must be a number")
                .hasMessageNotContaining("a$1");
        assertThatThrownBy(() -> read("param.key=${env:ABSENT}")).hasMessageContaining("variable ABSENT");
    }
}
