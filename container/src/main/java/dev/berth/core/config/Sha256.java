package dev.berth.core.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256, in hexadecimal. */
public final class Sha256 {
    private static final int BUFFER_SIZE = 1 << 16;

    private Sha256() {}

    public static String of(byte[] bytes) {
        return HexFormat.of().formatHex(newDigest().digest(bytes));
    }

    public static String of(Path file) throws IOException {
        if (Files.size(file) < BUFFER_SIZE) {
            return of(Files.readAllBytes(file));
        }
        try (InputStream in = Files.newInputStream(file)) {
            return whileCopying(in, OutputStream.nullOutputStream());
        }
    }

    public static String whileCopying(InputStream in, OutputStream out) throws IOException {
        MessageDigest digest = newDigest();
        byte[] buffer = new byte[BUFFER_SIZE];
        for (int length; (length = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
            digest.update(buffer, 0, length);
            out.write(buffer, 0, length);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    public static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
