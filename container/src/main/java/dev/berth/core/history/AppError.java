package dev.berth.core.history;

import org.jspecify.annotations.Nullable;

/**
 * The errors of one generation that are alike. The method, path and text are those of the latest.
 *
 * @param id stays the same for as long as the group is kept
 * @param summary the root cause, or the status where there was no exception
 * @param trace null where there was no exception
 */
public record AppError(
        String id,
        int generation,
        long count,
        long lastTime,
        String method,
        String path,
        String summary,
        @Nullable String trace) {}
