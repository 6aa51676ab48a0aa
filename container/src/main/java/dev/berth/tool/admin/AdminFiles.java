package dev.berth.tool.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Optional;

/** The files through which a command finds the running server and its token. */
public final class AdminFiles {
    /** The locked byte is far past the end of the file, because on Windows a lock also blocks reading. */
    private static final long LOCKED_BYTE = 1 << 20;

    private AdminFiles() {}

    public static Path token(Home home) {
        return home.data().resolve(".admin/token");
    }

    static Path metricsToken(Home home) {
        return home.data().resolve(".admin/metrics-token");
    }

    public static String readToken(Path file) throws Refusal {
        try {
            String token = Files.readString(file, ISO_8859_1).strip();
            if (!token.matches("[!-~]{32,512}")) {
                throw new Refusal(
                        file + " holds no token.",
                        "A token is one line of at least 32 random characters; Berth makes one where the file is absent.");
            }
            return token;
        } catch (NoSuchFileException e) {
            throw new Refusal("There is no token file " + file + ".", "A server's is data/.admin/token in its home.");
        } catch (IOException e) {
            throw new Refusal("The token cannot be read: " + e + ".", "Only the user who runs Berth can read it.");
        }
    }

    /** Returns the token in the file. Creates the file if it is missing, and makes it readable by its owner alone. */
    static String readOrCreateToken(Path file) throws Refusal {
        try {
            if (!Files.exists(file)) {
                // A temporary file is created with owner-only permissions, so no one else can ever read the token.
                Path temporary =
                        Files.createTempFile(DurableFiles.createDirectories(file.resolveSibling("")), "new", "");
                DurableFiles.replace(Files.writeString(temporary, Tokens.random() + "\n"), file);
            }
            PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            if (view != null
                    && !PosixFilePermissions.toString(view.readAttributes().permissions())
                            .endsWith("------")) {
                view.setPermissions(PosixFilePermissions.fromString("rw-------"));
            }
        } catch (IOException e) {
            throw new Refusal(file + " cannot be kept as a private file: " + e + ".", "Check the folder's owner.");
        }
        return readToken(file);
    }

    /** Writes the address to a file, and locks the file until the result is closed or this process ends. */
    static Closeable publishAddress(Home home, URI address) throws IOException {
        Files.createDirectories(address(home).resolveSibling(""));
        FileChannel channel = FileChannel.open(address(home), CREATE, WRITE, TRUNCATE_EXISTING);
        channel.write(ISO_8859_1.encode(address + "\n"));
        channel.lock(LOCKED_BYTE, 1, false);
        return channel;
    }

    /**
     * Returns the address of this home's server, or empty if it is not running. An unlocked file is stale: another
     * program may have taken the port since, and must not be sent the token.
     */
    public static Optional<URI> runningAddress(Home home) throws IOException {
        try (FileChannel channel = FileChannel.open(address(home))) {
            return channel.tryLock(LOCKED_BYTE, 1, true) == null
                    ? Optional.of(URI.create(Files.readString(address(home)).strip()))
                    : Optional.empty();
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    /** The file with the admin port's TLS certificates, if it uses TLS. Commands on this machine trust them. */
    public static Path certificates(Home home) {
        return home.work().resolve("run/admin-certificates");
    }

    static void publishCertificates(Home home, List<Certificate> certificates) {
        Path file = certificates(home);
        try {
            byte[] bytes = CertificateFactory.getInstance("X.509")
                    .generateCertPath(certificates)
                    .getEncoded("PKCS7");
            Path temporary = Files.createTempFile(Files.createDirectories(file.resolveSibling("")), "new", "");
            Files.move(Files.write(temporary, bytes), file, ATOMIC_MOVE);
        } catch (IOException | CertificateException e) {
            Log.warn("commands will not trust the admin port, since " + file + " cannot be written: " + e);
        }
    }

    private static Path address(Home home) {
        return home.work().resolve("run/admin-address");
    }
}
