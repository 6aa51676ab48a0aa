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
 * TLS and HTTP/2 from a PKCS12 store that is watched for renewals. Jetty's scanner alone would turn TLS off when the
 * store is missing or half written, so a store is taken only once it has opened.
 */
final class Tls extends KeyStoreScanner {
    private final SslContextFactory keys;
    private final Path file;
    private final String password;
    private final Port port;

    private Tls(Port port, SslContextFactory keys, Path file, String password) {
        super(keys);
        this.port = port;
        this.keys = keys;
        this.file = file;
        this.password = password;
    }

    static void secure(Port port, Home home, Settings settings) throws Refusal {
        if (settings.get(NetworkSettings.TLS_STORE).isEmpty()) {
            throw new Refusal("admin-tls needs a certificate.", "Set tls-store to a PKCS12 file.");
        }
        Path file = home.root().resolve(settings.get(NetworkSettings.TLS_STORE));
        String password = settings.get(NetworkSettings.TLS_PASSWORD);
        SslContextFactory.Server keys = new SslContextFactory.Server();
        keys.setKeyStore(read(file, password));
        keys.setKeyStorePath(file);
        keys.setKeyStorePassword(password);

        // Probes and proxies ask by address, and the check of the Host header against the certificate would refuse
        // them. It comes first, since it calls every request secure, and a listed proxy may know better.
        port.http().getCustomizers().add(0, new SecureRequestCustomizer(false));
        ALPNServerConnectionFactory alpn = new ALPNServerConnectionFactory("h2", "http/1.1");
        alpn.setDefaultProtocol("http/1.1");
        SslConnectionFactory ssl = new SslConnectionFactory(keys, alpn.getProtocol());
        port.connector()
                .setConnectionFactories(
                        List.of(ssl, alpn, Http2.like(port.http()), new HttpConnectionFactory(port.http())));
        port.connector().addBean(new Tls(port, keys, file, password));
        port.setCertificates(certificates(keys.getKeyStore()));
    }

    @Override
    public void fileRemoved(String name) {}

    @Override
    public void reload() {
        try {
            KeyStore renewed = read(file, password);
            keys.reload(factory -> factory.setKeyStore(renewed));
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
