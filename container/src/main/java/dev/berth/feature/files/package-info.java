/**
 * What an app writes under its root. It passes from each generation's root to the next, and lasts under
 * {@code data/}.
 */
@NullMarked
package dev.berth.feature.files;

import org.jspecify.annotations.NullMarked;
