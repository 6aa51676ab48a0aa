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
        List<String> args = withCommandFirst(List.of(arguments));
        Map<String, String> flags = new HashMap<>();
        if (args.get(0).equals("serve") && readFlags(args.subList(1, args.size()), flags)) {
            Home home = new Home(Path.of(flags.getOrDefault("home", "")));
            flags.remove("home");
            System.exit(ServeCommand.run(home, flags));
        }
        System.exit(Commands.execute(args));
    }

    /**
     * Reorders the arguments so that the command comes first: {@code --home x status} becomes {@code status --home x}.
     * The default command is {@code serve}, and {@code help status} becomes {@code status --help}.
     */
    private static List<String> withCommandFirst(List<String> args) {
        int command = 0;
        while (command < args.size() && SERVE_OPTIONS.contains(args.get(command).split("=", 2)[0])) {
            command = Math.min(args.size(), command + (args.get(command).contains("=") ? 1 : 2));
        }
        List<String> ordered = new ArrayList<>(args.subList(command, args.size()));
        if (ordered.isEmpty()) {
            ordered.add("serve");
        }
        ordered.addAll(args.subList(0, command));
        if (ordered.get(0).equals("help")) {
            ordered.remove(0);
            ordered.add("--help");
        }
        return ordered;
    }

    /**
     * Reads simple options such as {@code --port 80} into {@code flags}. Returns false for anything else, such as
     * {@code --port=80} or a repeated option, which is then left for picocli to parse or reject.
     */
    private static boolean readFlags(List<String> args, Map<String, String> flags) {
        for (int i = 0; i < args.size(); i += 2) {
            if (!SERVE_OPTIONS.contains(args.get(i))
                    || i + 1 == args.size()
                    || args.get(i + 1).startsWith("-")
                    || flags.put(args.get(i).substring(2), args.get(i + 1)) != null) {
                return false;
            }
        }
        return true;
    }
}
