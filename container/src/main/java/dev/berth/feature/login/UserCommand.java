package dev.berth.feature.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Edits {@code conf/users}. It needs no server, and a running one sees the change at once. */
@Command(
        name = "user",
        description = "Add, remove or list the users who can log in to apps.",
        subcommands = {UserCommand.Add.class, UserCommand.Remove.class, UserCommand.ListAll.class})
final class UserCommand {
    private static final class UsersOption {
        @Option(
                names = "--home",
                paramLabel = "DIR",
                description = "The folder that holds conf/users. Default: the current folder.")
        private Path folder = Path.of("");

        UsersFile usersFile() {
            return new UsersFile(new Home(folder));
        }
    }

    @Command(name = "add", description = "Add a user. Asks for the password, or reads one line from a pipe.")
    static final class Add implements Callable<Integer> {
        @Parameters(paramLabel = "NAME")
        private String name = "";

        @Option(
                names = "--role",
                split = " *, *",
                splitSynopsisLabel = ",",
                paramLabel = "ROLE",
                description = "A role of the user. Repeat it for more.")
        private List<String> roles = new ArrayList<>();

        @Option(names = "--replace", description = "Give an existing user a new password, and any roles given.")
        private boolean replace;

        @Mixin
        private final UsersOption home = new UsersOption();

        @Override
        public Integer call() throws Refusal, IOException {
            UsersFile.check(name, roles);
            UsersFile file = home.usersFile();
            file.add(name, password(), roles, replace);
            System.out.println(name + " can log in. The users are in " + file.path());
            return 0;
        }

        /** Never an argument, which other users of the machine could read. */
        @SuppressWarnings("SystemConsoleNull")
        private static String password() throws Refusal, IOException {
            Console console = System.console();
            if (console == null) {
                var pipe = new BufferedReader(new InputStreamReader(System.in, UTF_8));
                String line = Objects.toString(pipe.readLine(), "");
                if (line.contains("\ufffd")) {
                    throw new Refusal("The password is not UTF-8 text.", "Pipe it as UTF-8.");
                }
                return line;
            }
            char[] first = console.readPassword("Password: ");
            if (!Arrays.equals(first, console.readPassword("Again: "))) {
                throw new Refusal("The passwords differ.", "Nothing was changed.");
            }
            return first == null ? "" : new String(first);
        }
    }

    @Command(name = "remove", description = "Remove a user, and so end that user's logins.")
    static final class Remove implements Callable<Integer> {
        @Parameters(paramLabel = "NAME")
        private String name = "";

        @Mixin
        private final UsersOption home = new UsersOption();

        @Override
        public Integer call() throws Refusal {
            home.usersFile().remove(name);
            System.out.println(name + " is removed.");
            return 0;
        }
    }

    @Command(name = "list", description = "List the users with their roles.")
    static final class ListAll implements Callable<Integer> {
        @Option(names = "--json", description = "Print JSON.")
        private boolean json;

        @Mixin
        private final UsersOption home = new UsersOption();

        @Override
        public Integer call() throws Refusal {
            var users = home.usersFile().roles(fault -> System.err.println(Words.plain(fault)));
            if (json) {
                System.out.println(new Gson().toJson(Map.of("users", users)));
            } else if (users.isEmpty()) {
                System.out.println("There are no users. Add one with: berth user add NAME --role ROLE");
            } else {
                users.forEach((name, roles) -> System.out.println(Words.plain(name + ": " + String.join(", ", roles))));
            }
            return 0;
        }
    }
}
