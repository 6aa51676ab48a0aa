package dev.berth.core.engine;

import java.util.stream.Stream;
import org.eclipse.jetty.util.URIUtil;

/** The {@code url-pattern} of a filter or security constraint. */
final class UrlPatterns {
    private UrlPatterns() {}

    /**
     * Tomcat decodes a pattern and Jetty does not, so {@code /my%20docs/*} may mean the folder "my docs" or one with a
     * percent sign in its name. It then guards both.
     */
    static Stream<String> literalAndDecoded(String pattern) {
        try {
            return Stream.of(pattern, URIUtil.decodePath(pattern.replace(";", "%3B")))
                    .distinct();
        } catch (IllegalArgumentException notEncoded) {
            return Stream.of(pattern);
        }
    }
}
