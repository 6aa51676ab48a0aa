/**
 * Berth: the {@code core} is the container, each {@code feature} plugs into it, and a {@code tool} operates it.
 * docs/architecture.md gives a reading order.
 */
@NullMarked
package dev.berth;

import org.jspecify.annotations.NullMarked;
