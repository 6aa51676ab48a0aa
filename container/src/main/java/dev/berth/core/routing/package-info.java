/**
 * The port, and the way of each request to a generation, where it is counted until it ends. The switch, the holding of
 * requests and the drain happen here.
 */
@NullMarked
package dev.berth.core.routing;

import org.jspecify.annotations.NullMarked;
