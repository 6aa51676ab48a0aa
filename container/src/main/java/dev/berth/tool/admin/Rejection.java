package dev.berth.tool.admin;

import dev.berth.core.config.Refusal;

/** A refusal of the request itself, with the HTTP status that says so. */
final class Rejection extends Refusal {
    final int status;

    Rejection(int status, String what, String action) {
        super(what, action);
        this.status = status;
    }
}
