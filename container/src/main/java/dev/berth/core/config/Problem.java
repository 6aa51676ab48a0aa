package dev.berth.core.config;

/** What went wrong and what to do about it. It is text only, so that it can outlive a generation. */
public record Problem(String what, String action) {
    @Override
    public String toString() {
        return action.isEmpty() ? what : what + " " + action;
    }
}
