package dev.berth.core.extension;

import dev.berth.core.config.Settings;
import dev.berth.core.engine.AppContext;
import dev.berth.core.history.Cause;
import dev.berth.core.loading.AppLoader;
import java.nio.file.Path;

/**
 * A generation whose loader, root and context exist, and which has not started.
 *
 * @param name such as {@code shop#3}
 * @param root its folder, which until its start may hold the files of the generation that serves
 * @param staged where its own version's files are while {@link Feature#attach} runs
 */
public record NewGeneration(
        String app,
        int number,
        String name,
        Cause cause,
        Settings appSettings,
        Path root,
        Path staged,
        AppContext context,
        ClaimListener claims) {
    public AppLoader loader() {
        return (AppLoader) context.getClassLoader();
    }
}
