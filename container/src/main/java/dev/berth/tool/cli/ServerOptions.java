package dev.berth.tool.cli;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.tool.admin.AdminFiles;
import dev.berth.tool.dev.DevHome;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Which server a command talks to: the one that runs in the home, or a remote one. */
final class ServerOptions {
    @Mixin
    final HomeOption home = new HomeOption();

    @Option(names = "--url", paramLabel = "URL", description = "A remote server's admin port, in place of --home.")
    private @Nullable String url;

    @Option(names = "--token-file", paramLabel = "FILE", description = "Holds its token. Default: $BERTH_TOKEN.")
    private @Nullable Path tokenFile;

    @Option(names = "--token", paramLabel = "TOKEN", description = "Its token, which other users can see in ps.")
    private @Nullable String token;

    @Option(names = "--ca-cert", paramLabel = "FILE", description = "A PEM certificate to trust for its TLS.")
    private @Nullable Path caCertificate;

    boolean remote() {
        return url != null;
    }

    ApiClient connect(CommandLine command) throws Refusal, IOException {
        if (url == null) {
            if (token != null || tokenFile != null || caCertificate != null) {
                throw new ParameterException(command, "--token, --token-file and --ca-cert need --url");
            }
            return local();
        }
        URI address = address(url, command);
        // The home's own token is never sent to a URL, because that server could belong to anyone.
        String given = tokenFile != null
                ? AdminFiles.readToken(tokenFile)
                : token != null ? token : System.getenv("BERTH_TOKEN");
        if (given == null || !given.strip().matches("[!-~]+")) {
            throw new ParameterException(command, "--url needs a token: --token-file, --token or BERTH_TOKEN");
        }
        return new ApiClient(address, given.strip(), tlsSetup(caCertificate, false));
    }

    private static URI address(String url, CommandLine command) {
        try {
            URI address = URI.create(url.replaceFirst("/+$", ""));
            if (url.matches("https?://[^@?#]+") && address.getHost() != null && address.getPort() <= 65_535) {
                return address;
            }
        } catch (IllegalArgumentException malformed) {
            // The exception below has a clearer message.
        }
        throw new ParameterException(command, "--url must look like https://host:8081");
    }

    private ApiClient local() throws Refusal, IOException {
        Home running = runningHome();
        URI address = AdminFiles.runningAddress(running)
                .orElseThrow(() -> new Refusal(
                        "No Berth is running in " + home.get().root() + ".",
                        "Start one with berth serve, or give --home or --url."));
        Path pinned = address.getScheme().equals("https") ? AdminFiles.certificates(running) : null;
        return new ApiClient(address, AdminFiles.readToken(AdminFiles.token(running)), tlsSetup(pinned, true));
    }

    /** In the folder of a project, or of one of its modules, the commands reach its berth dev. */
    private Home runningHome() throws IOException {
        Home given = home.get();
        if (!Files.isDirectory(given.root()) || AdminFiles.runningAddress(given).isPresent()) {
            return given;
        }
        Path folder = given.root();
        while (true) {
            Home ofProject = DevHome.of(folder);
            if (Files.isDirectory(ofProject.root())
                    && AdminFiles.runningAddress(ofProject).isPresent()) {
                return ofProject;
            }
            if (!Files.exists(folder.resolve("pom.xml")) || folder.getParent() == null) {
                return given;
            }
            folder = folder.getParent();
        }
    }

    /**
     * Makes a connection trust the certificates in the given file, or the JDK's defaults if there is none.
     *
     * @param skipHostnameCheck true if the file holds the local server's own certificates. They already identify the
     * server, and are seldom issued for 127.0.0.1.
     */
    private static Consumer<HttpsURLConnection> tlsSetup(@Nullable Path certificates, boolean skipHostnameCheck)
            throws Refusal {
        if (certificates == null) {
            return connection -> {};
        }
        SSLSocketFactory sockets = socketFactoryTrusting(certificates);
        return connection -> {
            connection.setSSLSocketFactory(sockets);
            if (skipHostnameCheck) {
                connection.setHostnameVerifier((name, session) -> true);
            }
        };
    }

    private static SSLSocketFactory socketFactoryTrusting(Path certificates) throws Refusal {
        try (InputStream file = Files.newInputStream(certificates)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(file)) {
                store.setCertificateEntry("trusted" + store.size(), each);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new Refusal(certificates + " cannot be read as certificates: " + e + ".", "");
        }
    }
}
