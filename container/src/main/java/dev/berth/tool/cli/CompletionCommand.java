package dev.berth.tool.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = {"Print a completion script for bash and zsh.", "Use it so: source <(berth completion)"})
final class CompletionCommand implements Runnable {
    /** Unused here. Every command accepts {@code --home}, so that a wrapper script can always add it. */
    @Mixin
    final HomeOption home = new HomeOption();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        System.out.println(AutoComplete.bash("berth", spec.root().commandLine()));
    }
}
