/**
 * Takes each request to a generation, and counts it there until it ends. The switch and the drain happen here.
 */
@NullMarked
package dev.berth.core.routing;

import org.jspecify.annotations.NullMarked;
