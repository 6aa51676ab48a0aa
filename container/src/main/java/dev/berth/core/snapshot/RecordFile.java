package dev.berth.core.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.berth.core.config.DurableFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The format of the store's record files: one "value TAB key" line for each entry, and a last line "end". */
public final class RecordFile {
    private static final String END = "end";

    private RecordFile() {}

    /** Replaces the file in one step. */
    public static void write(Path file, Map<String, ?> rows) throws IOException {
        Files.move(writeBeside(file, rows), file, ATOMIC_MOVE);
    }

    /** The same for a record that must outlast a loss of power. */
    public static void writeDurably(Path file, Map<String, ?> rows) throws IOException {
        DurableFiles.replace(writeBeside(file, rows), file);
    }

    private static Path writeBeside(Path file, Map<String, ?> rows) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
        try (Writer out = Files.newBufferedWriter(temporary, UTF_8)) {
            for (Map.Entry<String, ?> row : rows.entrySet()) {
                String key =
                        row.getKey().replace("%", "%25").replace("\n", "%0A").replace("\r", "%0D");
                out.append(row.getValue().toString()).append('\t').append(key).append('\n');
            }
            out.append(END).append('\n');
        }
        return temporary;
    }

    /** Empty where the file is absent, or was torn by a loss of power. */
    public static Optional<Map<String, String>> read(Path file) throws IOException {
        Map<String, String> rows = new LinkedHashMap<>();
        try (BufferedReader in = Files.newBufferedReader(file, UTF_8)) {
            for (String line; (line = in.readLine()) != null; ) {
                int tab = line.indexOf('\t');
                if (tab < 0) {
                    return line.equals(END) ? Optional.of(rows) : Optional.empty();
                }
                String key = line.substring(tab + 1);
                rows.put(key.replace("%0D", "\r").replace("%0A", "\n").replace("%25", "%"), line.substring(0, tab));
            }
            return Optional.empty();
        } catch (NoSuchFileException | CharacterCodingException e) {
            return Optional.empty();
        }
    }
}
