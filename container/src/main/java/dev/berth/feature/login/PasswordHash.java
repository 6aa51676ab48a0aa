package dev.berth.feature.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Sha256;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.concurrent.Semaphore;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** A salted PBKDF2 hash, written {@code pbkdf2-sha256$ROUNDS$SALT$HASH}. */
final class PasswordHash {
    private static final String SCHEME = "pbkdf2-sha256";
    private static final int ROUNDS = 600_000;
    private static final int BYTES = 32;
    /** Longer than in Berth 0.1.0, which is how {@link #predatesFingerprints} knows a password that was set since. */
    private static final int SALT_BYTES = 32;

    /** A flood of wrong passwords must leave processors to the apps. */
    private static final Semaphore HASHING =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    /** Matches nothing, as slowly as a real hash, so that timing does not tell which names exist. */
    static final PasswordHash NOBODY = new PasswordHash(ROUNDS, new byte[SALT_BYTES], new byte[BYTES]);

    private final int rounds;
    private final byte[] salt;
    private final byte[] hash;
    private final String fingerprint;
    /** A fast digest of the password that has matched, since BASIC sends it with every request. Never stored. */
    private volatile byte @Nullable [] proven;

    private PasswordHash(int rounds, byte[] salt, byte[] hash) {
        this.rounds = rounds;
        this.salt = salt;
        this.hash = hash;
        this.fingerprint = HexFormat.of().formatHex(fast(text()), 0, 16);
    }

    static PasswordHash of(String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(ROUNDS, salt, slow(password, salt, ROUNDS));
    }

    /** @throws IllegalArgumentException for text that is no such hash */
    static PasswordHash parse(String text) {
        String[] parts = text.split("\\$", -1);
        if (parts.length != 4 || !parts[0].equals(SCHEME)) {
            throw new IllegalArgumentException();
        }
        Base64.Decoder base64 = Base64.getDecoder();
        var parsed = new PasswordHash(Integer.parseInt(parts[1]), base64.decode(parts[2]), base64.decode(parts[3]));
        if (parsed.rounds < 1 || parsed.salt.length == 0 || parsed.hash.length != BYTES) {
            throw new IllegalArgumentException();
        }
        return parsed;
    }

    boolean matches(String password) {
        byte[] digest = fast(password);
        if (MessageDigest.isEqual(digest, proven)) {
            return true;
        }
        HASHING.acquireUninterruptibly();
        try {
            // A page's parallel requests queue here, and only the first of them has to pay.
            if (MessageDigest.isEqual(digest, proven) || MessageDigest.isEqual(slow(password, salt, rounds), hash)) {
                proven = digest;
                return true;
            }
            return false;
        } finally {
            HASHING.release();
        }
    }

    /** Changes whenever a password is set, even to the same one. Without the salt it tells nothing of the password. */
    String fingerprint() {
        return fingerprint;
    }

    /** Whether this hash may be older than a stored login that carries no fingerprint. */
    boolean predatesFingerprints() {
        return salt.length != SALT_BYTES;
    }

    String text() {
        Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
        return SCHEME + "$" + rounds + "$" + base64.encodeToString(salt) + "$" + base64.encodeToString(hash);
    }

    private byte[] fast(String password) {
        MessageDigest sha = Sha256.newDigest();
        sha.update(salt);
        return sha.digest(password.getBytes(UTF_8));
    }

    private static byte[] slow(String password, byte[] salt, int rounds) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, rounds, BYTES * 8))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
