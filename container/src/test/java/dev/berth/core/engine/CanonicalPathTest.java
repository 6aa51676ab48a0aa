package dev.berth.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.eclipse.jetty.http.HttpURI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanonicalPathTest {
    @ParameterizedTest
    @CsvSource({
        "/, /, /",
        "//, /, /",
        "/., /, /",
        "/shop//cart//, /shop/cart/, /shop/cart/",
        "/shop/./cart/., /shop/cart, /shop/cart",
        "/shop/cart/.., /shop, /shop",
        "/shop//../cart/../, /, /",
        "/shop;a=1/cart/;b, /shop;a=1/cart/;b, /shop/cart/",
        "/shop;a=1/../cart, /cart, /cart",
        "/.well-known/.../..x, /.well-known/.../..x, /.well-known/.../..x",
        "/%61%20b%3Bc/caf%c3%A9, /%61%20b%3Bc/caf%c3%A9, /a b;c/café",
        "/%2561/%252e%252e/%252F, /%2561/%252e%252e/%252F, /%61/%2e%2e/%2F",
        "/a+b c/é%25, /a+b c/é%25, /a+b c/é%"
    })
    void aPathIsNormalisedAndDecodedOnce(String sent, String normal, String decoded) {
        assertThat(CanonicalPath.normalize(sent)).isEqualTo(normal);
        assertThat(CanonicalPath.decode(sent)).isEqualTo(decoded);
    }

    @ParameterizedTest
    @CsvSource({
        "shop, slash",
        "/.., above the root",
        "/shop//../../x, above the root",
        "/shop/%2e/cart, dot segment",
        "/shop/.%2E, dot segment",
        "/shop/..;a/cart, dot segment",
        "/shop/.;, dot segment",
        "/shop/;a/cart, empty segment",
        "/shop%2fcart, encoded slash",
        "/shop;a=%2F/cart, encoded slash",
        "/shop\\cart, backslash",
        "/shop%5Ccart, backslash",
        "/shop%00, control character",
        "/shop%0a/../cart, control character",
        "/shop%7F, control character",
        "/shop%, hex digits",
        "/shop%4, hex digits",
        "/%u002e%u002e/shop, hex digits",
        "/shop%C3, UTF-8",
        "/%c0%ae%c0%ae/shop, UTF-8",
        "/%ED%A0%80/../shop, UTF-8"
    })
    void aSuspiciousPathIsRefused(String sent, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CanonicalPath.normalize(sent))
                .withMessageContaining(reason);
    }

    /** The router and the servlet engine take their path from Jetty's parse of the normalised one. */
    @Test
    void jettyReadsANormalisedPathAsBerthDoes() {
        Spellings spellings = new Spellings(11);
        int accepted = 0;
        for (int round = 0; round < 5000; round++) {
            String sent = spellings.odd("/shop/my café/../50%;[a]/.b/page.jsp");
            String normal;
            try {
                normal = CanonicalPath.normalize(sent);
            } catch (IllegalArgumentException refused) {
                continue;
            }
            accepted++;
            assertThat(HttpURI.build().path(normal).getDecodedPath()).as(sent).isEqualTo(CanonicalPath.decode(sent));
        }
        assertThat(accepted).isGreaterThan(1000);
    }
}
