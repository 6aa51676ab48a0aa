package dev.berth.feature.login;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The users as the file has them now. Each question looks at the file's stamp, so a change holds at once. */
final class Users {
    private record Reading(List<?> stamp, Map<String, User> users) {}

    private final UsersFile file;
    private volatile Reading last = new Reading(List.of(), Map.of());

    Users(UsersFile file) {
        this.file = file;
    }

    boolean isEmpty() {
        return current().isEmpty();
    }

    @Nullable
    User named(String name) {
        return current().get(name);
    }

    Optional<User> authenticate(String name, String password) {
        Map<String, User> users = current();
        User user = users.get(name);
        PasswordHash hash = user == null ? PasswordHash.NOBODY : user.password();
        return !users.isEmpty() && hash.matches(password) ? Optional.ofNullable(user) : Optional.empty();
    }

    private Map<String, User> current() {
        Reading reading = last;
        return reading.stamp().equals(stamp()) ? reading.users() : reread();
    }

    private synchronized Map<String, User> reread() {
        List<?> stamp = stamp();
        if (!stamp.equals(last.stamp())) {
            Map<String, User> users = new HashMap<>();
            try {
                file.read(fault -> Log.warn(fault, "'berth user add NAME --replace' writes a user's line anew."))
                        .forEach((name, user) -> users.put(name, unchanged(user)));
            } catch (Refusal e) {
                Log.warn("nobody can log in. " + e.problem().what(), e.problem().action());
            }
            last = new Reading(stamp, users);
        }
        return last.users();
    }

    /** The earlier object remembers a proven password, so other users' changes do not cost this one a slow hash. */
    private User unchanged(User user) {
        User earlier = last.users().get(user.name());
        return earlier != null && earlier.line().equals(user.line()) ? earlier : user;
    }

    private List<?> stamp() {
        try {
            var seen = Files.readAttributes(file.path(), BasicFileAttributes.class);
            return Arrays.asList(seen.fileKey(), seen.lastModifiedTime(), seen.size(), Files.isReadable(file.path()));
        } catch (IOException e) {
            return List.of(e.toString());
        }
    }
}
