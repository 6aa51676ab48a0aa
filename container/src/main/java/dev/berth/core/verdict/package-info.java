/**
 * What becomes of a retired loader. It is closed and then watched, until the JVM has collected it or has shown that it
 * cannot.
 */
@NullMarked
package dev.berth.core.verdict;

import org.jspecify.annotations.NullMarked;
