/**
 * What becomes of a retired loader: it is cured, closed and watched until the JVM collects it. Where it stays, this
 * package says what holds it.
 */
@NullMarked
package dev.berth.core.verdict;

import org.jspecify.annotations.NullMarked;
