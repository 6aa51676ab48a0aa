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

/** Who a token stands for. Two are kept in files; those for browsers live in memory and expire. */
final class Tokens {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int MOST_ISSUED = 256;

    enum Role {
        OWNER,
        SCRAPER,
        /** Someone with a console link, which buys one BROWSER token. */
        TICKET,
        BROWSER
    }

    private record Issued(String token, Role role, long expires) {}

    private final String owner;
    private final String scraper;
    private final Deque<Issued> issued = new ArrayDeque<>();

    Tokens(Home home) throws Refusal {
        owner = AdminFiles.keepToken(AdminFiles.token(home));
        scraper = AdminFiles.keepToken(AdminFiles.metricsToken(home));
        if (same(owner, scraper)) {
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

    /** Takes a time that depends on the length of what was presented, and on nothing else. */
    static boolean same(String presented, String secret) {
        return MessageDigest.isEqual(presented.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    synchronized Optional<Role> roleOf(String token) {
        if (same(token, owner)) {
            return Optional.of(Role.OWNER);
        }
        if (same(token, scraper)) {
            return Optional.of(Role.SCRAPER);
        }
        issued.removeIf(each -> each.expires() - System.nanoTime() <= 0);
        return issued.stream()
                .filter(each -> same(token, each.token()))
                .map(Issued::role)
                .findFirst();
    }

    synchronized String issue(Role role, Duration life) {
        if (issued.size() == MOST_ISSUED) {
            issued.removeFirst();
        }
        String token = random();
        issued.add(new Issued(token, role, System.nanoTime() + life.toNanos()));
        return token;
    }

    /** Uses a token up. Of two callers with the same one, only one gets true. */
    synchronized boolean spend(String token) {
        return issued.removeIf(each -> same(token, each.token()));
    }
}
