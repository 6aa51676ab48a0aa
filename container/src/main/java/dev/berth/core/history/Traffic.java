package dev.berth.core.history;

import org.jspecify.annotations.Nullable;

/**
 * How the serving generation answers. An error is an answer with a 5xx.
 *
 * @param requests these and the errors are counted from its switch
 * @param mostlyErrors whether most of its latest requests have failed, which may have been so before it too
 * @param failing the evidence, where it is clearly worse than its predecessor
 */
public record Traffic(
        long requests,
        long errors,
        long requestsLastMinute,
        long errorsLastMinute,
        boolean mostlyErrors,
        @Nullable String failing) {}
