package dev.berth.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/** Reads a properties file as editors save it. */
public final class SettingsFile {
    private SettingsFile() {}

    /** The file's keys and values; none where there is no file. */
    public static Map<String, String> read(Path file) throws Refusal {
        Map<String, String> values = new TreeMap<>();
        try {
            parse(text(file), values);
            return values;
        } catch (NoSuchFileException absent) {
            return values;
        } catch (IOException e) {
            throw new Refusal(file + " cannot be read: " + e + ".", "Check the file and its permissions.");
        } catch (IllegalArgumentException e) {
            throw new Refusal(file + " is ambiguous: " + e.getMessage(), "Mend the file.");
        }
    }

    /** Replaces the file in one step. */
    public static void write(Path file, Map<String, String> values) throws IOException {
        Properties properties = new Properties();
        properties.putAll(values);
        Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
        try (OutputStream out = Files.newOutputStream(temporary)) {
            if (!values.isEmpty()) {
                properties.store(out, null);
            }
        }
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** A text file of {@code conf/}: UTF-8, or what its byte-order mark says. */
    public static String text(Path file) throws IOException, Refusal {
        try (var bytes = Files.newInputStream(file);
                Reader reader = XmlStreamReader.builder()
                        .setInputStream(bytes)
                        .setCharset(UTF_8)
                        .get()) {
            String text = IOUtils.toString(reader);
            if (text.indexOf('\ufffd') >= 0 || text.indexOf('\0') >= 0) {
                throw new Refusal(file + " is not UTF-8 text.", "Save it as UTF-8.");
            }
            return text;
        }
    }

    private static void parse(String text, Map<String, String> values) throws IOException {
        new Properties() {
            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                String name = trim(key.toString());
                String now = trim(value.toString());
                String before = name.isEmpty() && now.isEmpty() ? null : values.put(name, now);
                if (before != null && !before.equals(now)) {
                    throw new IllegalArgumentException(name + " is set twice.");
                }
                return before;
            }
        }.load(new StringReader(text));
    }

    private static String trim(String text) {
        return text.replaceAll("^\\h+|\\h+$", "");
    }
}
