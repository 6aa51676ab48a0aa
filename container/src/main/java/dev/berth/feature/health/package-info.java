/**
 * The health path of an app. A version whose health path does not answer is refused before the switch.
 */
@NullMarked
package dev.berth.feature.health;

import org.jspecify.annotations.NullMarked;
