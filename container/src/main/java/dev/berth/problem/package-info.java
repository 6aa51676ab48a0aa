/**
 * What went wrong and what to do about it, as plain data. Also the log, where such things are said.
 */
@NullMarked
package dev.berth.problem;

import org.jspecify.annotations.NullMarked;
