package dev.berth.feature.sessions;

import static dev.berth.feature.sessions.SessionCodecTest.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What format 1 wrote, byte for byte. Every later release must pass these tests with the samples unchanged. */
class FormatTest {
    /** One list, [tea], as both "basket" and "cart". */
    static final String ATTRIBUTES = """
            0100000002000000066261736b657400136a6176612e7574696c2e41727261794c6973740100000043aced0005737200136a\
            6176612e7574696c2e41727261794c6973747881d21d99c7619d03000149000473697a657701007870000000017704000000\
            0174000374656178000000046361727400136a6176612e7574696c2e41727261794c6973740100000043aced000573720013\
            6a6176612e7574696c2e41727261794c6973747881d21d99c7619d03000149000473697a6577010078700000000177040000\
            00017400037465617800000048aced0005737200136a6176612e7574696c2e41727261794c6973747881d21d99c7619d0300\
            0149000473697a657701007870000000017704000000017400037465617871007e0001""";

    /** The posted form k=v as "form". */
    private static final String FORM = """
            010000000100000004666f726d001d6f72672e65636c697073652e6a657474792e7574696c2e4669656c64730000000119ac\
            ed00057372001c6465762e62657274682e73657373696f6e732e5361766564466f726d00000000000000000200014c000676\
            616c75657374000f4c6a6176612f7574696c2f4d61703b7701017870737200176a6176612e7574696c2e4c696e6b65644861\
            73684d617034c04e5c106cc0fb0200015a000b6163636573734f72646572770100787200116a6176612e7574696c2e486173\
            684d61700507dac1c31660d103000246000a6c6f6164466163746f724900097468726573686f6c6477010078703f40000000\
            00000c770800000010000000017400016b737200136a6176612e7574696c2e41727261794c6973747881d21d99c7619d0300\
            0149000473697a657701007870000000017704000000017400017678780000000000""";

    private static final String FILE = "0010" + hex("berth sessions 1") + "00000001" + "0002" + hex("ID")
            + "0000000000000001" + "0000000000000003" + "0000000000000002" + "0000000000000004" + "0000000000000007"
            + "0000011d" + ATTRIBUTES;

    private final SessionCodec codec = SessionCodecTest.codec(ClassLoader.getPlatformClassLoader());

    @TempDir
    Path folder;

    @Test
    void aFileOfFormatOneOpens() throws IOException {
        SerializedSession session = restored(FILE).take("ID");

        assertThat(List.of(
                        session.created(),
                        session.lastAccessed(),
                        session.accessed(),
                        session.maxInactive(),
                        session.expiry()))
                .containsExactly(1L, 2L, 3L, 4L, 7L);
        Map<String, Object> values = values(deserialize(session.attributes()));
        assertThat(values.get("cart")).isEqualTo(List.of("tea")).isSameAs(values.get("basket"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFormThatAwaitsALoginOpens() {
        Fields form =
                (Fields) values(deserialize(HexFormat.of().parseHex(FORM))).get("form");

        assertThat(form.getValues("k")).containsExactly("v");
    }

    @ParameterizedTest
    @ValueSource(strings = {ATTRIBUTES, FORM})
    void attributesAreWrittenInFormatOne(String sample) {
        byte[] bytes = HexFormat.of().parseHex(sample);

        assertThat(codec.serialize(deserialize(bytes)).attributes()).isEqualTo(bytes);
    }

    @Test
    void aFileOfALaterFormatIsSetAsideAndNotDeleted() throws IOException {
        DetachedSessions detached = restored(FILE.replace(hex("sessions 1"), hex("sessions 3")));

        assertThat(detached.size()).isZero();
        assertThat(folder).isDirectoryContaining("glob:**/unreadable-*.bin");
    }

    @Test
    void aFileThatIsCutShortGivesItsWholeSessions() throws IOException {
        DetachedSessions detached = restored(FILE.replace("000000010002", "000000020002") + "0002");

        assertThat(detached.take("ID")).isNotNull();
        assertThat(folder).isDirectoryContaining("glob:**/unreadable-*.bin");
    }

    @Test
    void sessionsThatCannotBeSavedStayInMemory() throws IOException {
        DetachedSessions detached = restored(FILE);
        Files.createDirectories(folder.resolve("sessions.new/in-the-way"));

        detached.save(true);
        detached.restore();

        assertThat(detached.take("ID")).isNotNull();
    }

    private DetachedSessions restored(String hex) throws IOException {
        DetachedSessions detached = new DetachedSessions(
                "shop",
                Files.write(folder.resolve("sessions.bin"), HexFormat.of().parseHex(hex)));
        detached.restore();
        return detached;
    }

    private LiveSession deserialize(byte[] attributes) {
        LiveSession session = SessionCodecTest.emptySession();
        codec.deserialize(attributes, null, session);
        return session;
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
}
