/** A configuration of java.util.logging for each generation. */
@NullMarked
package dev.berth.feature.logging;

import org.jspecify.annotations.NullMarked;
