package dev.berth.feature.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
    private static final String[] FORWARDED = {
        "X-Forwarded-For: 203.0.113.7", "X-Forwarded-Proto: https", "X-Forwarded-Host: shop.example"
    };
    private static final String DIRECT = "127.0.0.1 false http://inner:8080/a/";

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"proxies=", "proxies=10.0.0.0/8, ::1"})
    void headersFromAnUnlistedAddressAreNotBelieved(String setting) throws Exception {
        try (TestServer site = site(setting)) {
            assertThat(site.get("/a/", FORWARDED).getContent()).isEqualTo(DIRECT);
        }
    }

    @Test
    void aListedProxyGivesTheClientSchemeAndHost() throws Exception {
        try (TestServer site = site("proxies=127.0.0.1")) {
            assertThat(site.get("/a/", FORWARDED).getContent()).isEqualTo("203.0.113.7 true https://shop.example/a/");
            assertThat(site.get("/a/").getContent()).isEqualTo(DIRECT);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "10.9.9.9, 203.0.113.7                  | 203.0.113.7",
                "192.0.2.1, 203.0.113.7, 10.1.2.3       | 203.0.113.7",
                "192.0.2.1, 203.0.113.7, 10.1.2.3:80    | 203.0.113.7",
                "192.0.2.1, 203.0.113.7, fd00::1        | 203.0.113.7",
                "\"192.0.2.1, 203.0.113.7               | 203.0.113.7",
                "10.0.0.1, 10.0.0.2                     | 10.0.0.1",
            })
    void theClientIsTheLastHopThatIsNoListedProxy(String chain, String client) throws Exception {
        try (TestServer site = site("proxies=127.0.0.1 10.0.0.0/8 fd00::/8")) {
            assertThat(site.get("/a/", "X-Forwarded-For: " + chain).getContent())
                    .startsWith(client + " ");
        }
    }

    @Test
    void headersThatTheProxyOnlyPassesOnAreNotBelieved() throws Exception {
        try (TestServer site = site("proxies=127.0.0.1")) {
            assertThat(site.get("/a/", "Forwarded: for=192.0.2.1;proto=https", "X-Proxied-Https: on", "Proxy-ssl-id: 1")
                            .getContent())
                    .isEqualTo(DIRECT);
        }
    }

    @Test
    void theStandardHeaderCanBeChosenInstead() throws Exception {
        try (TestServer site = site("proxies=127.0.0.1,10.0.0.1", "proxy-headers=forwarded")) {
            String header = "Forwarded: for=192.0.2.1, for=203.0.113.7;proto=https;host=shop.example, for=10.0.0.1";
            assertThat(site.get("/a/", header).getContent()).isEqualTo("203.0.113.7 true https://shop.example/a/");
            assertThat(site.get("/a/", FORWARDED).getContent()).isEqualTo(DIRECT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nginx", "10.0.0.0/40", "10.0.0.256", "*"})
    void whatIsNoAddressIsRefused(String address) {
        assertThatThrownBy(() -> site("proxies=" + address)).hasMessageContaining("neither an address nor a network");
    }

    private TestServer site(String... settings) throws Exception {
        return new TestServer(home, settings)
                .app(
                        "a",
                        (request, response) -> response.getWriter()
                                .print(request.getRemoteAddr() + " " + request.isSecure() + " "
                                        + request.getRequestURL()));
    }
}
