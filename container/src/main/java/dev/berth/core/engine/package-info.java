/**
 * Runs one generation on Jetty's Servlet engine. It also names the cause where an app fails to start.
 */
@NullMarked
package dev.berth.core.engine;

import org.jspecify.annotations.NullMarked;
