/**
 * Looks at the running JVM from inside: its fields, its threads, and the ways from its roots to a loader. It changes
 * nothing by itself, and never initialises a class.
 */
@NullMarked
package dev.berth.feature.leaks.heap;

import org.jspecify.annotations.NullMarked;
