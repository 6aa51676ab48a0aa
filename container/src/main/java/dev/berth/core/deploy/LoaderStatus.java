package dev.berth.core.deploy;

import java.util.List;

/**
 * A loader that is still open: a shared one or a generation's. Closed ones are among the retired.
 *
 * @param name such as "shop#3" or "shared#1"
 * @param parent a shared loader's name, or "" for a shared loader
 * @param state "starting", "serving" or "draining"
 */
public record LoaderStatus(String name, String parent, String state, int classes, List<String> classPath) {}
