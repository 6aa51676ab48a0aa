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

/** A cache of the users file. Every call checks the file's attributes, so an edit takes effect at once. */
final class Users {
    private record Cached(List<?> stamp, Map<String, User> users) {}

    private final UsersFile file;
    private volatile Cached cached = new Cached(List.of(), Map.of());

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
        PasswordHash hash = user == null ? PasswordHash.UNKNOWN_USER : user.password();
        return !users.isEmpty() && hash.matches(password) ? Optional.ofNullable(user) : Optional.empty();
    }

    private Map<String, User> current() {
        Cached known = cached;
        return known.stamp().equals(stamp()) ? known.users() : reread();
    }

    private synchronized Map<String, User> reread() {
        List<?> stamp = stamp();
        if (!stamp.equals(cached.stamp())) {
            Map<String, User> users = new HashMap<>();
            try {
                file.read(fault -> Log.warn(fault, "'berth user add NAME --replace' writes a user's line anew."))
                        .forEach((name, user) -> users.put(name, reuseIfUnchanged(user)));
            } catch (Refusal e) {
                Log.warn("nobody can log in. " + e.problem().what(), e.problem().action());
            }
            cached = new Cached(stamp, users);
        }
        return cached.users();
    }

    /** The earlier object caches its verified password, so reusing it saves a slow hash after each edit of the file. */
    private User reuseIfUnchanged(User user) {
        User earlier = cached.users().get(user.name());
        return earlier != null && earlier.line().equals(user.line()) ? earlier : user;
    }

    private List<?> stamp() {
        try {
            var attributes = Files.readAttributes(file.path(), BasicFileAttributes.class);
            return Arrays.asList(
                    attributes.fileKey(),
                    attributes.lastModifiedTime(),
                    attributes.size(),
                    Files.isReadable(file.path()));
        } catch (IOException e) {
            return List.of(e.toString());
        }
    }
}
