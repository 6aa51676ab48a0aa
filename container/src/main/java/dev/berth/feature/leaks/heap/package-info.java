/**
 * Inspects the running JVM from inside: the fields of its objects, its threads, and the reference paths from GC roots
 * to a class loader. It changes nothing unless a caller asks, and its walks never initialise a class.
 */
@NullMarked
package dev.berth.feature.leaks.heap;

import org.jspecify.annotations.NullMarked;
