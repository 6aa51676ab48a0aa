/**
 * The private copies of drops and of {@code lib/}, under {@code work/}. A snapshot is a list of files by digest, and
 * each generation gets a writable copy of one as its root.
 */
@NullMarked
package dev.berth.core.snapshot;

import org.jspecify.annotations.NullMarked;
