package dev.berth.tool.cli;

import dev.berth.core.config.Home;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The entry point. A plain {@code serve} never loads picocli, which would add a fifth of a second to each launch. */
public final class Main {
    private static final Set<String> SERVE_OPTIONS = Set.of("--home", "--host", "--port", "--admin-port");

    private Main() {}

    public static void main(String[] arguments) {
        List<String> words = commandFirst(List.of(arguments));
        Map<String, String> flags = new HashMap<>();
        if (words.get(0).equals("serve") && readFlags(words.subList(1, words.size()), flags)) {
            Home home = new Home(Path.of(flags.getOrDefault("home", "")));
            flags.remove("home");
            System.exit(ServeCommand.run(home, flags));
        }
        System.exit(Commands.execute(words));
    }

    /** Moves leading options behind the command, which is {@code serve} where there is none. Help is an option. */
    private static List<String> commandFirst(List<String> words) {
        int command = 0;
        while (command < words.size()
                && SERVE_OPTIONS.contains(words.get(command).split("=", 2)[0])) {
            command = Math.min(words.size(), command + (words.get(command).contains("=") ? 1 : 2));
        }
        List<String> ordered = new ArrayList<>(words.subList(command, words.size()));
        if (ordered.isEmpty()) {
            ordered.add("serve");
        }
        ordered.addAll(words.subList(0, command));
        if (ordered.get(0).equals("help")) {
            ordered.remove(0);
            ordered.add("--help");
        }
        return ordered;
    }

    /** False for anything but distinct options, each followed by its value: picocli reads or explains the rest. */
    private static boolean readFlags(List<String> words, Map<String, String> flags) {
        for (int i = 0; i < words.size(); i += 2) {
            if (!SERVE_OPTIONS.contains(words.get(i))
                    || i + 1 == words.size()
                    || words.get(i + 1).startsWith("-")
                    || flags.put(words.get(i).substring(2), words.get(i + 1)) != null) {
                return false;
            }
        }
        return true;
    }
}
