package dev.berth.core.history;

import java.util.Locale;

/** Why a generation was started or ended. */
public enum Cause {
    LAUNCH,
    DROP,
    DEPLOY,
    SETTINGS,
    LIB,
    RELOAD,
    ROLLBACK,
    /** The rollback of a release that failed while it was watched. */
    WATCH,
    /** The return of what served last, since the version that should have followed it was refused. */
    FALLBACK,
    CLASH,
    STOP,
    START,
    UNDEPLOY;

    /** Whether it brings code, jars or settings that may never have served. */
    public boolean isChange() {
        return this == DROP || this == DEPLOY || this == SETTINGS || this == LIB;
    }

    /** Whether it brings back a release that has served. */
    public boolean isReturn() {
        return this == ROLLBACK || this == WATCH || this == FALLBACK;
    }

    /** As the journal and the API spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
