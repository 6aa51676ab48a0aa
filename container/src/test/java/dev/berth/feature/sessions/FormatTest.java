package dev.berth.feature.sessions;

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
        Map<String, Object> values = unpack(session.attributes());
        assertThat(values.get("cart")).isEqualTo(List.of("tea")).isSameAs(values.get("basket"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFormThatAwaitsALoginOpens() throws IOException {
        Fields form = (Fields) unpack(HexFormat.of().parseHex(FORM)).get("form");

        assertThat(form.getValues("k")).containsExactly("v");
    }

    @Test
    void aFileOfALaterFormatIsSetAsideAndNotDeleted() throws IOException {
        DetachedSessions shelf = restored(FILE.replace(hex("sessions 1"), hex("sessions 2")));

        assertThat(shelf.size()).isZero();
        assertThat(folder).isDirectoryContaining("glob:**/unreadable-*.bin");
    }

    @Test
    void aFileThatIsCutShortGivesItsWholeSessions() throws IOException {
        DetachedSessions shelf = restored(FILE.replace("000000010002", "000000020002") + "0002");

        assertThat(shelf.take("ID")).isNotNull();
        assertThat(folder).isDirectoryContaining("glob:**/unreadable-*.bin");
    }

    @Test
    void sessionsThatCannotBeSavedStayInMemory() throws IOException {
        DetachedSessions shelf = restored(FILE);
        Files.createDirectories(folder.resolve("sessions.new/in-the-way"));

        shelf.save(true);
        shelf.restore();

        assertThat(shelf.take("ID")).isNotNull();
    }

    private DetachedSessions restored(String hex) throws IOException {
        DetachedSessions shelf = new DetachedSessions(
                "shop",
                Files.write(folder.resolve("sessions.bin"), HexFormat.of().parseHex(hex)));
        shelf.restore();
        return shelf;
    }

    private static Map<String, Object> unpack(byte[] bytes) throws IOException {
        return new Unpacker(
                        SerializedAttributes.from(bytes), ClassLoader.getPlatformClassLoader(), new Losses("shop#1"))
                .values;
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
}
