package dev.berth.feature.login;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.SettingsFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** {@code conf/users}. An edit changes one user's line and keeps every other line as it is. */
public final class UsersFile {
    private static final String HEADER = "berth-users 1";
    private static final Pattern NAME = Pattern.compile("(?![#\\p{Z}])[^:\\p{C}\\p{Zl}\\p{Zp}]+(?<!\\p{Z})");
    private static final Pattern ROLE = Pattern.compile("(?!\\p{Z}|\\*+$)[^,\\p{C}\\p{Zl}\\p{Zp}]+(?<!\\p{Z})");

    private final Path file;

    private interface Edit {
        void apply(List<String> lines) throws Refusal;
    }

    public UsersFile(Home home) {
        file = home.conf().resolve("users");
    }

    public Path path() {
        return file;
    }

    /** Returns each user's roles, and passes a description of each invalid line to {@code faults}. */
    public Map<String, List<String>> roles(Consumer<String> faults) throws Refusal {
        Map<String, List<String>> roles = new TreeMap<>();
        read(faults).forEach((name, user) -> roles.put(name, user.roles()));
        return roles;
    }

    /** Refuses a name or role that could not be stored in the file or sent in a login. */
    public static void check(String name, List<String> roles) throws Refusal {
        if (!NAME.matcher(name).matches() || name.equals(HEADER)) {
            throw new Refusal(
                    "\"" + name + "\" cannot be a user's name.",
                    "Use no colon or control character, no # at the start, and no space at either end.");
        }
        for (String role : roles) {
            if (!ROLE.matcher(role).matches()) {
                throw new Refusal(
                        "\"" + role + "\" cannot be a role.",
                        "Use a role's name from the app, with no comma, control character or space at either end.");
            }
        }
    }

    /** A user who is replaced and given no roles keeps the earlier ones. */
    public void add(String name, String password, List<String> roles, boolean replace) throws Refusal {
        check(name, roles);
        if (password.isEmpty()) {
            throw new Refusal("The password is empty.", "Type one, or pipe one line to this command.");
        }
        PasswordHash hash = PasswordHash.of(password);
        edit(lines -> {
            List<String> earlier = lines.stream()
                    .filter(line -> User.nameIn(line).equals(name))
                    .toList();
            if (!earlier.isEmpty() && !replace) {
                throw new Refusal(name + " is a user already.", "Add --replace to set a new password.");
            }
            List<String> kept = earlier.stream()
                    .findFirst()
                    .flatMap(User::parse)
                    .map(User::roles)
                    .orElse(List.of());
            lines.removeAll(earlier);
            lines.add(new User(name, hash, roles.isEmpty() ? kept : roles).line());
        });
    }

    public void remove(String name) throws Refusal {
        check(name, List.of());
        edit(lines -> {
            if (!lines.removeIf(line -> User.nameIn(line).equals(name))) {
                throw new Refusal(name + " is no user.", "'berth user list' shows them.");
            }
        });
    }

    /** A fault never quotes its line, which may hold a password that someone typed there. */
    Map<String, User> read(Consumer<String> faults) throws Refusal {
        Map<String, User> users = new TreeMap<>();
        Set<String> seen = new HashSet<>();
        List<String> lines = lines();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            String where = "Line " + (i + 1) + " of " + file;
            if (isBlankOrComment(line) || line.strip().equals(HEADER)) {
                continue;
            }
            if (seen.add(User.nameIn(line))) {
                User.parse(line)
                        .ifPresentOrElse(
                                user -> users.put(user.name(), user),
                                () -> faults.accept(where + " is not NAME:HASH:ROLES, and admits nobody."));
            } else {
                users.remove(User.nameIn(line));
                faults.accept(where + " repeats a name, so that user is not admitted.");
            }
        }
        return users;
    }

    private List<String> lines() throws Refusal {
        try {
            List<String> lines = new ArrayList<>(SettingsFile.text(file).lines().toList());
            var first = lines.stream().filter(line -> !isBlankOrComment(line)).findFirst();
            if (first.isEmpty()) {
                lines.add(HEADER);
            } else if (!first.get().strip().equals(HEADER)) {
                throw new Refusal(
                        file + " does not begin with the line \"" + HEADER + "\".",
                        "Use the Berth that wrote it, or move it away and add the users again.");
            }
            return lines;
        } catch (NoSuchFileException absent) {
            return new ArrayList<>(List.of(HEADER));
        } catch (IOException e) {
            throw new Refusal(file + " cannot be read: " + e + ".", "Check the file and its permissions.");
        }
    }

    private static boolean isBlankOrComment(String line) {
        return line.isBlank() || line.strip().startsWith("#");
    }

    private void edit(Edit edit) throws Refusal {
        try (var lock = FileChannel.open(
                DurableFiles.createDirectories(file.resolveSibling("")).resolve(".users.lock"), CREATE, WRITE)) {
            lock.lock();
            List<String> lines = lines();
            edit.apply(lines);
            replace(Files.exists(file) ? file.toRealPath() : file, lines);
        } catch (IOException e) {
            throw new Refusal(file + " cannot be written: " + e + ".", "Check the permissions of conf/.");
        }
    }

    /** Only its owner may read a new file. An existing file keeps its owner and permissions. */
    private static void replace(Path target, List<String> lines) throws IOException {
        Path staged = Files.createTempFile(target.resolveSibling(""), ".users", ".tmp");
        try {
            if (Files.exists(target)) {
                Files.copy(target, staged, REPLACE_EXISTING, COPY_ATTRIBUTES);
            }
            Files.writeString(staged, String.join("\n", lines) + "\n");
            DurableFiles.replace(staged, target);
        } finally {
            Files.deleteIfExists(staged);
        }
    }
}
