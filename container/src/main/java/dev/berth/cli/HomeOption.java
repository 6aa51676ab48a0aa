package dev.berth.cli;

import dev.berth.config.Home;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code --home} option, which every command takes as a mixin. */
public final class HomeOption {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "The folder that holds deploy/, lib/ and conf/. Default: the current folder.")
    private Path folder = Path.of("");

    public Home get() {
        return new Home(folder);
    }
}
