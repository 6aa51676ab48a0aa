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
    /** Berth 0.1.0 wrote shorter salts, which is how {@link #predatesFingerprints} recognises its hashes. */
    private static final int SALT_BYTES = 32;

    /** Limits hashing to half the processors, so that a flood of wrong passwords cannot starve the apps. */
    private static final Semaphore HASHING_PERMITS =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    /** Matches nothing, as slowly as a real hash, so that timing does not tell which names exist. */
    static final PasswordHash UNKNOWN_USER = new PasswordHash(ROUNDS, new byte[SALT_BYTES], new byte[BYTES]);

    private final int rounds;
    private final byte[] salt;
    private final byte[] hash;
    private final String fingerprint;
    /** Caches a fast digest of the correct password, in memory only, since BASIC sends it with every request. */
    private volatile byte @Nullable [] verifiedDigest;

    private PasswordHash(int rounds, byte[] salt, byte[] hash) {
        this.rounds = rounds;
        this.salt = salt;
        this.hash = hash;
        this.fingerprint = HexFormat.of().formatHex(saltedSha256(text()), 0, 16);
    }

    static PasswordHash of(String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(ROUNDS, salt, pbkdf2(password, salt, ROUNDS));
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
        byte[] digest = saltedSha256(password);
        if (MessageDigest.isEqual(digest, verifiedDigest)) {
            return true;
        }
        HASHING_PERMITS.acquireUninterruptibly();
        try {
            // Checks the cache again: a page's parallel requests queue here, and an earlier one may have filled it.
            if (MessageDigest.isEqual(digest, verifiedDigest)
                    || MessageDigest.isEqual(pbkdf2(password, salt, rounds), hash)) {
                verifiedDigest = digest;
                return true;
            }
            return false;
        } finally {
            HASHING_PERMITS.release();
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

    private byte[] saltedSha256(String password) {
        MessageDigest sha = Sha256.newDigest();
        sha.update(salt);
        return sha.digest(password.getBytes(UTF_8));
    }

    private static byte[] pbkdf2(String password, byte[] salt, int rounds) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, rounds, BYTES * 8))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
