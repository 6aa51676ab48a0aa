/**
 * The one class of Berth that stored HTTP sessions name. It belongs to {@code feature.sessions}, and cannot move there
 * without a new format.
 */
@NullMarked
package dev.berth.sessions;

import org.jspecify.annotations.NullMarked;
