/**
 * Snapshots under {@code work/}, and what apps keep under {@code data/}. A snapshot is a list of files by digest, and
 * each generation gets a writable copy of one as its root.
 */
@NullMarked
package dev.berth.core.snapshot;

import org.jspecify.annotations.NullMarked;
