/**
 * Runs apps that are written for javax.servlet. It converts Berth's copy of such an app, and never the drop.
 */
@NullMarked
package dev.berth.feature.javax;

import org.jspecify.annotations.NullMarked;
