package dev.berth.feature.network;

import static java.net.http.HttpClient.Version.HTTP_1_1;
import static java.net.http.HttpClient.Version.HTTP_2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.e2e.Berth;
import dev.berth.e2e.KeyStores;
import dev.berth.e2e.TestApp;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsIT {
    private static final String PASSWORD = "store-secret";

    @TempDir
    static Path home;

    private static byte[] first;
    private static byte[] second;
    private static Berth berth;

    @BeforeAll
    static void start() throws Exception {
        first = store("first");
        second = store("second");
        berth = new Berth(home)
                .env("STORE_PASSWORD", PASSWORD)
                .put("conf/tls.p12", first)
                .settings(
                        "tls-store=conf/tls.p12",
                        "tls-password=${env:STORE_PASSWORD}",
                        "admin-tls=true",
                        "proxies=127.0.0.1",
                        "idle-time=10m",
                        "drain-time=10m")
                .drop("plain", new TestApp().servlet("Secure", "/", "out.print(request.isSecure());"))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void bothVersionsOfHttpAreServed() throws Exception {
        for (HttpClient.Version version : List.of(HTTP_1_1, HTTP_2)) {
            HttpResponse<String> response = get(client(version), "/plain/");
            assertThat(response.version()).isEqualTo(version);
            assertThat(response.body()).isEqualTo("true");
        }
    }

    @Test
    void aRequestThatReachedTheProxyAsPlainHttpIsNotSecure() throws Exception {
        for (HttpClient.Version version : List.of(HTTP_1_1, HTTP_2)) {
            HttpRequest plain = HttpRequest.newBuilder(request(berth.port(), "/plain/"), (name, value) -> true)
                    .header("X-Forwarded-Proto", "http")
                    .build();

            assertThat(client(version).send(plain, BodyHandlers.ofString()).body())
                    .isEqualTo("false");
        }
    }

    @Test
    void largeHeadersOverHttp2AreRefusedWithAStatus() throws Exception {
        HttpClient client = client(HTTP_2);
        HttpRequest large = HttpRequest.newBuilder(request(berth.port(), "/plain/"), (name, value) -> true)
                .header("X-Big", "x".repeat(17_000))
                .build();

        assertThat(client.send(large, BodyHandlers.discarding()).statusCode()).isEqualTo(431);
        assertThat(get(client, "/plain/?" + "x".repeat(17_000)).statusCode()).isEqualTo(414);
        assertThat(get(client, "/plain/?" + "x".repeat(15_000)).statusCode()).isEqualTo(200);
    }

    @Test
    void oneHttp2ConnectionCarriesRequestsToEveryGenerationAndHoldsNone(@TempDir Path signals) throws Exception {
        HttpClient client = client(HTTP_2);
        berth.drop("shop", shop(1, signals)).awaitLog("shop#1 serving");
        String connection = get(client, "/shop/").body().split(" ", -1)[1];
        CompletableFuture<HttpResponse<String>> slow =
                client.sendAsync(request(berth.port(), "/shop/?slow"), BodyHandlers.ofString());
        berth.await(() -> assertThat(signals.resolve("began")).exists());

        for (int version = 2; version <= 3; version++) {
            String expected = version + " " + connection;
            berth.drop("shop", shop(version, signals));
            berth.await(() -> {
                HttpResponse<String> response = get(client, "/shop/");
                if (response.statusCode() != 200) {
                    throw new IllegalStateException("a request failed during the switch: " + response);
                }
                assertThat(response.body()).isEqualTo(expected);
            });
        }
        Files.createFile(signals.resolve("go"));

        assertThat(slow.get(Berth.PATIENCE.toSeconds(), TimeUnit.SECONDS).body())
                .isEqualTo("1 " + connection);
        berth.awaitLog("shop#1 unloaded", "shop#2 unloaded");
        assertThat(get(client, "/shop/").body()).isEqualTo("3 " + connection);
    }

    @Test
    void aRenewedCertificateIsTakenAndABrokenOneIsNot() throws Exception {
        Path file = home.resolve("conf/tls.p12");
        Files.write(file, Arrays.copyOf(second, 100));
        berth.awaitLog("TLS keeps the earlier certificate");
        assertThat(subject(berth.port())).isEqualTo("CN=first");

        // As Kubernetes and certbot renew: a link that comes to point elsewhere.
        Path renewed = Files.write(home.resolve("renewed.p12"), second);
        Files.move(Files.createSymbolicLink(home.resolve("link"), renewed), file, StandardCopyOption.ATOMIC_MOVE);
        berth.await(() -> assertThat(subject(berth.port())).isEqualTo("CN=second"));
        berth.await(() -> assertThat(subject(berth.adminPort())).isEqualTo("CN=second"));

        berth.await(() -> assertThat(berth.cli("status").out()).contains("/plain"));
        assertThat(berth.log()).doesNotContain(PASSWORD);
    }

    @Test
    void aStoreThatCannotServeIsRefusedAtStart(@TempDir Path other) throws Exception {
        Files.write(other.resolve("good.p12"), first);
        Files.writeString(other.resolve("cert.pem"), "-----BEGIN CERTIFICATE-----\n");

        assertThatThrownBy(() -> new TestServer(other, "tls-store=good.p12", "tls-password=wrong-secret"))
                .hasMessageStartingWith("tls-password does not open")
                .hasMessageNotContaining("wrong-secret");
        assertThatThrownBy(() -> new TestServer(other, "tls-store=cert.pem")).hasMessageContaining("as a PKCS12 store");
        assertThatThrownBy(() -> new TestServer(other, "tls-store=none.p12")).hasMessageContaining("does not exist");
    }

    private static TestApp shop(int version, Path signals) {
        return new TestApp().servlet("Shop", "/", """
                if (request.getParameter("slow") != null) {
                    new FileOutputStream("%1$s/began", true).close();
                    while (!Files.exists(Path.of("%1$s", "go"))) Thread.sleep(20);
                }
                out.print("%2$d " + request.getProtocol() + ":" + request.getRemotePort());
                """.formatted(signals, version));
    }

    private static String subject(int port) throws Exception {
        return client(HTTP_2)
                .send(request(port, "/health/live"), BodyHandlers.discarding())
                .sslSession()
                .orElseThrow()
                .getPeerPrincipal()
                .getName();
    }

    private static HttpResponse<String> get(HttpClient client, String path) throws Exception {
        return client.send(request(berth.port(), path), BodyHandlers.ofString());
    }

    private static HttpRequest request(int port, String path) {
        return HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                .build();
    }

    private static HttpClient client(HttpClient.Version version) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        for (byte[] bytes : List.of(first, second)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(bytes), PASSWORD.toCharArray());
            trusted.setCertificateEntry("key" + trusted.size(), store.getCertificate("mykey"));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder().version(version).sslContext(tls).build();
    }

    private static byte[] store(String name) throws Exception {
        Path file = home.resolve(name + ".p12");
        return Files.readAllBytes(KeyStores.create(file, name, PASSWORD));
    }
}
