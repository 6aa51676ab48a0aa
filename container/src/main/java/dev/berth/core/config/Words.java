package dev.berth.core.config;

import java.time.Duration;
import java.util.Locale;

/** Small pieces of Berth's messages. */
public final class Words {
    private Words() {}

    /** "1 class", "4,812 classes". */
    public static String count(long number, String noun) {
        String ending = number == 1 ? "" : noun.endsWith("s") ? "es" : "s";
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, ending);
    }

    /** "12 of 1,000 requests". */
    public static String countOf(long part, long whole, String noun) {
        return String.format(Locale.ROOT, "%,d of %s", part, count(whole, noun));
    }

    /** "60 s", "250 ms". */
    public static String time(Duration duration) {
        long millis = duration.toMillis();
        return millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
    }

    /** The text with its control characters spelled out, so that it cannot forge a line or steer a terminal. */
    public static String plain(String text) {
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int type = Character.getType(c);
            if (type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR) {
                result.append(c == '\n' ? "\\n" : String.format("\\u%04x", (int) c));
            } else {
                result.append(c);
            }
        }
        return result.toString();
    }
}
