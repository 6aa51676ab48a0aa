package dev.berth.core.deploy;

/** What an app can be asked to do. Its commands run one at a time, in the order in which they came. */
enum Command {
    /** The watcher has a new {@link DropReport}. */
    DROP_CHANGED,
    /** The jars of lib/ or the app's settings file may have changed. */
    ENVIRONMENT_CHANGED,
    /** Berth started some seconds ago. An upload that never ends must not keep the app from serving. */
    ARRIVAL_OVERDUE,
    /** The serving generation was denied something that an earlier one held, and may be broken for good. */
    CLASHED,
    /** {@code berth deploy}. */
    DEPLOY,
    /** {@code berth dev} has changed the drop, and wants a new generation of it. */
    SERVE_DROP,
    /** {@code berth dev} has changed only such files of the drop as the app reads anew for each request. */
    SHOW_DROP,
    /** {@code berth reload}. */
    RELOAD,
    /** {@code berth rollback}, or the failure of a release that is watched. */
    ROLLBACK,
    /** {@code berth stop}. */
    STOP,
    /** {@code berth start}, once the app no longer counts as stopped. */
    START
}
