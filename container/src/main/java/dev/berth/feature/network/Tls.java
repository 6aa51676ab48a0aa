package dev.berth.feature.network;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.routing.Port;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.eclipse.jetty.alpn.server.ALPNServerConnectionFactory;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.KeyStoreScanner;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/**
 * Sets up TLS and HTTP/2 from a PKCS12 key store, and reloads the store when it changes. Jetty's scanner alone would
 * turn TLS off if the file is missing or half written, so a new store is used only after it has been read successfully.
 */
final class Tls extends KeyStoreScanner {
    private final SslContextFactory sslFactory;
    private final Path file;
    private final String password;
    private final Port port;

    private Tls(Port port, SslContextFactory sslFactory, Path file, String password) {
        super(sslFactory);
        this.port = port;
        this.sslFactory = sslFactory;
        this.file = file;
        this.password = password;
    }

    static void secure(Port port, Home home, Settings settings) throws Refusal {
        if (settings.get(NetworkSettings.TLS_STORE).isEmpty()) {
            throw new Refusal("admin-tls needs a certificate.", "Set tls-store to a PKCS12 file.");
        }
        Path file = home.root().resolve(settings.get(NetworkSettings.TLS_STORE));
        String password = settings.get(NetworkSettings.TLS_PASSWORD);
        SslContextFactory.Server sslFactory = new SslContextFactory.Server();
        sslFactory.setKeyStore(read(file, password));
        sslFactory.setKeyStorePath(file);
        sslFactory.setKeyStorePassword(password);

        // Do not check the Host header against the certificate, because probes and proxies connect by IP address. This
        // customizer goes first because it marks every request as secure, which Proxies may then correct.
        port.http().getCustomizers().add(0, new SecureRequestCustomizer(false));
        ALPNServerConnectionFactory alpn = new ALPNServerConnectionFactory("h2", "http/1.1");
        alpn.setDefaultProtocol("http/1.1");
        SslConnectionFactory ssl = new SslConnectionFactory(sslFactory, alpn.getProtocol());
        port.connector()
                .setConnectionFactories(List.of(
                        ssl, alpn, Http2.connectionFactory(port.http()), new HttpConnectionFactory(port.http())));
        port.connector().addBean(new Tls(port, sslFactory, file, password));
        port.setCertificates(certificates(sslFactory.getKeyStore()));
    }

    @Override
    public void fileRemoved(String name) {}

    @Override
    public void reload() {
        try {
            KeyStore renewed = read(file, password);
            sslFactory.reload(factory -> factory.setKeyStore(renewed));
            port.setCertificates(certificates(renewed));
            Log.info("TLS certificate reloaded from " + file);
        } catch (Refusal e) {
            Log.warn(
                    "TLS keeps the earlier certificate. " + e.problem().what(),
                    e.problem().action());
        } catch (Exception e) {
            Log.warn("TLS could not be reloaded from " + file + ": " + e, "Replace the file.");
        }
    }

    private static List<Certificate> certificates(KeyStore store) {
        try {
            List<Certificate> certificates = new ArrayList<>();
            for (String alias : Collections.list(store.aliases())) {
                if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                    certificates.add(store.getCertificate(alias));
                }
            }
            return certificates;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KeyStore read(Path file, String password) throws Refusal {
        try (InputStream bytes = Files.newInputStream(file)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(bytes, password.toCharArray());
            for (String alias : Collections.list(store.aliases())) {
                if (store.getKey(alias, password.toCharArray()) instanceof PrivateKey) {
                    return store;
                }
            }
            throw new Refusal(file + " holds no private key.", "Export the certificate together with its key.");
        } catch (NoSuchFileException e) {
            throw new Refusal("tls-store names " + file + ", which does not exist.", "Put a PKCS12 file there.");
        } catch (IOException | GeneralSecurityException e) {
            if (e instanceof UnrecoverableKeyException || e.getCause() instanceof UnrecoverableKeyException) {
                throw new Refusal("tls-password does not open " + file + ".", "Check the password.");
            }
            throw new Refusal(
                    file + " cannot be read as a PKCS12 store: " + e + ".",
                    "docs/production.md shows how to make one from PEM files.");
        }
    }
}
