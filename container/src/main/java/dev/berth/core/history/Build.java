package dev.berth.core.history;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an app's own files say of the build that made them. */
public record Build(@Nullable String version, @Nullable String commit) {
    public static final Build UNKNOWN = new Build(null, null);

    /** "1.4.2 (a1b2c3d)", or as much of that as is known, which may be nothing. */
    @Override
    public String toString() {
        if (commit == null) {
            return Objects.requireNonNullElse(version, "");
        }
        String abbreviated = commit.matches("\\p{XDigit}{13,}") ? commit.substring(0, 7) : commit;
        return version == null ? abbreviated : version + " (" + abbreviated + ")";
    }
}
