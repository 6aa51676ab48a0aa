package dev.berth.feature.claims;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a hooked method. The result and the receiver are null where the method has none. */
record JdkCall(
        JdkHook hook, @Nullable Object result, @Nullable Object self, List<@Nullable Object> arguments) {
    @Nullable
    Object argument(int index) {
        return arguments.get(index);
    }
}
