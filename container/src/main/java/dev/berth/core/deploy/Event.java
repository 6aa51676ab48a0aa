package dev.berth.core.deploy;

import java.time.Instant;

/**
 * The outcome of one deployment.
 *
 * @param generation 0 where a version was refused before it had one
 * @param outcome "serving", "refused" or "undeployed"
 * @param millis how long the start took
 */
public record Event(Instant time, String app, int generation, String outcome, long millis) {}
