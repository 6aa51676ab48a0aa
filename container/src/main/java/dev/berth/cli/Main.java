package dev.berth.cli;

import java.util.List;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(Commands.execute(arguments.length == 0 ? List.of("--help") : List.of(arguments)));
    }
}
