package dev.berth.tool.cli;

import dev.berth.core.config.Home;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --home} option, which every command takes as a mixin. */
public final class HomeOption {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "The folder that holds deploy/, lib/ and conf/. Default: the current folder.")
    private @Nullable Path folder;

    public Home get() {
        return new Home(folder == null ? Path.of("") : folder);
    }

    /** An empty value counts as not given. It usually comes from a script's unset variable: {@code --home "$DIR"}. */
    boolean wasGiven() {
        return folder != null && !folder.toString().isEmpty();
    }
}
