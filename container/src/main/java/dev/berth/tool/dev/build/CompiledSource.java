package dev.berth.tool.dev.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One source with the classes that it gave, what those offer to other sources, and what it uses of theirs. Classes have
 * their internal names, such as {@code com/acme/Cart$Item}.
 *
 * @param output by path on the class path
 * @param annotations as they are written, since one that only a processor sees leaves no trace in a class
 * @param words all that it names. A class file does not show an unused import or every constant that was inlined.
 */
record CompiledSource(
        FileContent source,
        Map<String, FileContent> output,
        List<ClassFacts> classes,
        List<String> annotations,
        Set<String> words) {

    /** Its source is that of no file, since even an empty one must be compiled once. */
    static final CompiledSource NONE = of(FileContent.of(new byte[] {0}), UTF_8, Map.of());

    static CompiledSource of(FileContent source, Charset charset, Map<String, FileContent> output) {
        String text = new String(source.bytes(), charset);
        Set<String> words = new HashSet<>();
        List<String> annotations = new ArrayList<>();
        for (int start = 0, end = 0; end <= text.length(); end++) {
            if (end == text.length() || !isWordPart(text.charAt(end))) {
                words.add(text.substring(start, end));
                if (start > 0 && text.charAt(start - 1) == '@') {
                    annotations.add(text.substring(start, end));
                }
                start = end + 1;
            }
        }
        List<ClassFacts> classes = output.entrySet().stream()
                .filter(file -> file.getKey().endsWith(".class"))
                .map(file -> ClassFacts.of(file.getValue().bytes()))
                .toList();
        return new CompiledSource(source, output, classes, annotations, words);
    }

    /** What processors have generated. It uses whatever it names, in a string or a resource too. */
    static CompiledSource ofGenerated(Map<String, FileContent> output) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        output.values().forEach(content -> all.writeBytes(content.bytes()));
        return of(FileContent.of(all.toByteArray()), UTF_8, output);
    }

    Map<String, FileContent> apis() {
        Map<String, FileContent> apis = new HashMap<>();
        for (ClassFacts each : classes) {
            if (each.api() != null) {
                apis.put(each.name(), each.api());
            }
        }
        return apis;
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_';
    }
}
