package dev.berth.tool.dev.project;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Maven's filtering of resources, so that an edit of a filtered file needs no run of Maven.
 *
 * @param delimiters as the resources plugin takes them: <code>${*}</code>, or {@code @} for both ends
 * @param escape before a placeholder, this keeps it as it is; empty where there is none
 */
public record ResourceFilter(List<String> delimiters, String escape, Map<String, String> values, String encoding) {
    private static final String ENVIRONMENT = "env.";

    /** A file with nothing to replace keeps its bytes, since it need not be text. */
    public byte[] apply(byte[] bytes) {
        Charset charset = Charset.forName(encoding);
        String text = new String(bytes, charset);
        String filtered = text;
        for (String delimiter : delimiters) {
            String[] ends = delimiter.split("\\*", 2);
            filtered = replace(filtered, ends[0], ends[ends.length - 1]);
        }
        return filtered.equals(text) ? bytes : filtered.getBytes(charset);
    }

    private String replace(String text, String begin, String end) {
        Pattern placeholder = Pattern.compile(
                "(" + Pattern.quote(escape) + ")?(" + Pattern.quote(begin) + "([\\w.-]+)" + Pattern.quote(end) + ")");
        return placeholder.matcher(text).replaceAll(found -> {
            String value = StringUtils.isEmpty(found.group(1)) ? valueOf(found.group(3)) : null;
            return Matcher.quoteReplacement(value == null ? found.group(2) : value);
        });
    }

    private @Nullable String valueOf(String key) {
        return key.startsWith(ENVIRONMENT)
                ? System.getenv(key.substring(ENVIRONMENT.length()))
                : values.getOrDefault(key, System.getProperty(key));
    }
}
