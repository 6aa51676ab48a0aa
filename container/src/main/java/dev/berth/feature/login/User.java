package dev.berth.feature.login;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One line of the users file: {@code NAME:HASH:ROLE,ROLE}. */
record User(String name, PasswordHash password, List<String> roles) {
    static Optional<User> parse(String line) {
        String[] fields = line.split(":", 3);
        if (fields.length < 2 || fields[0].isBlank()) {
            return Optional.empty();
        }
        List<String> roles = Arrays.stream((fields.length == 2 ? "" : fields[2]).split(",", -1))
                .map(String::strip)
                .filter(role -> !role.isEmpty())
                .toList();
        try {
            return Optional.of(new User(nameIn(line), PasswordHash.parse(fields[1].strip()), roles));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    static String nameIn(String line) {
        return line.split(":", 2)[0].strip();
    }

    String line() {
        return name + ":" + password.text() + ":" + String.join(",", roles);
    }
}
