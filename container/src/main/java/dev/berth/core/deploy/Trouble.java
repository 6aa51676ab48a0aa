package dev.berth.core.deploy;

import dev.berth.core.config.Problem;

/**
 * A problem that belongs to no app in the status. The API answers with this record as it is.
 *
 * @param subject "lib/", "deploy/", or the name of an app whose first deployment was refused
 */
public record Trouble(String subject, String problem, String advice) {
    Trouble(String subject, Problem problem) {
        this(subject, problem.what(), problem.action());
    }
}
