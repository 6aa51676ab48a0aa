package dev.berth.feature.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Refusal;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL, split into its address and its parameters. The driver logs any URL that it cannot parse, so it is given
 * the address, which cannot contain a password, separately from the parameters.
 */
record DatabaseUrl(String address, Map<String, String> parameters) {
    private static final String PORT = "(?:[1-5]\\d{0,4}|[6-9]\\d{0,3}|6[0-4]\\d{3}|65[0-5]\\d\\d)";
    private static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+])(?::" + PORT + ")?";
    private static final Pattern FORMAT =
            Pattern.compile("(jdbc:postgresql://" + HOST + "(?:," + HOST + ")*/[^/?&;=@\\s]*)(?:\\?(.*))?");

    static DatabaseUrl parse(String url) throws Refusal {
        Matcher parts = FORMAT.matcher(url);
        if (!parts.matches()) {
            throw malformed();
        }
        Map<String, String> parameters = new HashMap<>();
        for (String parameter :
                parts.group(2) == null ? new String[0] : parts.group(2).split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            String value = pair.length == 1 ? "" : decode(pair[1]);
            // With a wrong separator, as in user=a;password=b, the password becomes part of the user name, which the
            // database quotes in its errors.
            if (!pair[0].endsWith("password") && value.matches("(?is).*password\\s*=.*")) {
                throw malformed();
            }
            parameters.put(pair[0], value);
        }
        return new DatabaseUrl(parts.group(1), Map.copyOf(parameters));
    }

    @Override
    public String toString() {
        return address;
    }

    private static String decode(String value) throws Refusal {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    private static Refusal malformed() {
        return new Refusal(
                "session-database is no PostgreSQL JDBC URL.",
                "Write jdbc:postgresql://HOST:PORT/DATABASE?user=USER&password=PASSWORD,"
                        + " with %25, %26 and %2B for a %, & or + in a value.");
    }
}
