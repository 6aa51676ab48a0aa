/**
 * What is in {@code deploy/}, {@code lib/} and {@code conf/apps/}, and when a change there is complete. Comparing
 * listings decides, and file events only wake the comparison early.
 */
@NullMarked
package dev.berth.core.watch;

import org.jspecify.annotations.NullMarked;
