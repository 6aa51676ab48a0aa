package dev.berth.tool.admin;

import dev.berth.core.config.Refusal;

/** A refusal of the HTTP request itself, such as a bad token or parameter, with the status to send. */
final class Rejection extends Refusal {
    final int status;

    Rejection(int status, String what, String action) {
        super(what, action);
        this.status = status;
    }
}
