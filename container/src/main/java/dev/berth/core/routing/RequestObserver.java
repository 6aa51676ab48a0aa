package dev.berth.core.routing;

/** Hears of each request to an app as it ends, on that request's thread. */
@FunctionalInterface
public interface RequestObserver {
    void ended(String app, int status, long nanos);
}
