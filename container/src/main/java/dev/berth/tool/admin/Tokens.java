package dev.berth.tool.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Maps tokens to roles. The owner's and the metrics scraper's tokens are kept in files. Tokens for browsers are kept in
 * memory and expire.
 */
final class Tokens {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int MAX_ISSUED = 256;

    enum Role {
        OWNER,
        SCRAPER,
        /** The holder of a console link, who can exchange it once for a BROWSER token. */
        TICKET,
        BROWSER
    }

    private record Issued(String token, Role role, long expires) {}

    private final String ownerToken;
    private final String scraperToken;
    private final Deque<Issued> issued = new ArrayDeque<>();

    Tokens(Home home) throws Refusal {
        ownerToken = AdminFiles.readOrCreateToken(AdminFiles.token(home));
        scraperToken = AdminFiles.readOrCreateToken(AdminFiles.metricsToken(home));
        if (constantTimeEquals(ownerToken, scraperToken)) {
            throw new Refusal(
                    AdminFiles.metricsToken(home) + " holds the admin token, so a scraper could run code.",
                    "Delete that file, and Berth makes another.");
        }
    }

    static String random() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Resists timing attacks: the time taken depends only on the length of {@code presented}. */
    static boolean constantTimeEquals(String presented, String secret) {
        return MessageDigest.isEqual(presented.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    synchronized Optional<Role> roleOf(String token) {
        if (constantTimeEquals(token, ownerToken)) {
            return Optional.of(Role.OWNER);
        }
        if (constantTimeEquals(token, scraperToken)) {
            return Optional.of(Role.SCRAPER);
        }
        issued.removeIf(each -> each.expires() - System.nanoTime() <= 0);
        return issued.stream()
                .filter(each -> constantTimeEquals(token, each.token()))
                .map(Issued::role)
                .findFirst();
    }

    synchronized String issue(Role role, Duration lifetime) {
        if (issued.size() == MAX_ISSUED) {
            issued.removeFirst();
        }
        String token = random();
        issued.add(new Issued(token, role, System.nanoTime() + lifetime.toNanos()));
        return token;
    }

    /** Invalidates a token. If two callers present the same one, only one of them gets true. */
    synchronized boolean consume(String token) {
        return issued.removeIf(each -> constantTimeEquals(token, each.token()));
    }
}
