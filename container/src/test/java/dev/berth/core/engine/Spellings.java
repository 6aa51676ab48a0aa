package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Random ways to write a decoded path in a request. */
final class Spellings {
    private static final List<String> VALID_SEPARATORS = List.of("//", "/./", "/x/../", "/x//../", ";v=1/", ";/");
    private static final List<String> ODD_SEPARATORS = List.of(
            "%2f",
            "%2F",
            "%252f",
            "%252F",
            "\\",
            "%5c",
            "%255C",
            "/;v/",
            "%3Bv/",
            "%253bv/",
            "/%2e/",
            "/%252E/",
            "/x/%2e%2E/",
            "/x/%252e%252e/",
            "/x/.%252e/",
            "/x/..;/",
            "/x/..%3B/",
            "./",
            "%20/");
    private static final List<String> ODD_ENDINGS =
            List.of("/", "/.", "/x/..", ";v", ";.txt", "%3B.txt", "%00", "%2500", "%20", ".", "%23", "%3F", "%252f");

    private final Random random;

    Spellings(long seed) {
        random = new Random(seed);
    }

    /** A spelling that the specification reads as this very path. */
    String valid(String path) {
        StringBuilder spelled = new StringBuilder();
        for (String segment : path.substring(1).split("/", -1)) {
            spelled.append(separator(spelled.isEmpty(), VALID_SEPARATORS)).append(encode(segment, 0.2));
        }
        return spelled.toString();
    }

    /** A spelling that a container could mistake for this path. Few parts are odd, so that few are refused outright. */
    String odd(String path) {
        StringBuilder spelled = new StringBuilder();
        for (String segment : path.substring(1).split("/", -1)) {
            spelled.append(separator(spelled.isEmpty(), random.nextBoolean() ? ODD_SEPARATORS : VALID_SEPARATORS));
            String once = encode(random.nextInt(12) == 0 ? segment.toUpperCase(Locale.ROOT) : segment, 0.4);
            spelled.append(random.nextInt(5) < (segment.equals("..") ? 4 : 2) ? once.replace("%", "%25") : once);
        }
        return random.nextInt(6) == 0 ? spelled + any(ODD_ENDINGS) : spelled.toString();
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String separator(boolean first, List<String> others) {
        return first || random.nextInt(5) > 0 ? "/" : any(others);
    }

    /** Encodes what has to be encoded, and a share of the rest. */
    private String encode(String segment, double share) {
        StringBuilder encoded = new StringBuilder();
        for (byte each : segment.getBytes(UTF_8)) {
            boolean plain = each > 0 && (Character.isLetterOrDigit(each) || each == '.' || each == '-');
            if (plain && random.nextDouble() >= (segment.equals("..") ? 0.8 : share)) {
                encoded.append((char) each);
            } else {
                HexFormat hex =
                        random.nextBoolean() ? HexFormat.of() : HexFormat.of().withUpperCase();
                encoded.append('%').append(hex.toHexDigits(each));
            }
        }
        return encoded.toString();
    }
}
