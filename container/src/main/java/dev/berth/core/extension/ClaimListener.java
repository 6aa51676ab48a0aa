package dev.berth.core.extension;

/** Hears what a feature learns of one generation's claims. It holds no loader, and any thread may call it. */
public interface ClaimListener {
    /**
     * The generation was denied something that another generation of the app holds.
     *
     * @param what such as "a file lock"
     */
    void clashed(String what);

    /** The generation has stopped, but has something that is free only once its loader has unloaded. */
    void heldUntilUnloaded();
}
