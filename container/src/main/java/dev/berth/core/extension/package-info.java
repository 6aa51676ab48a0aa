/**
 * What a feature implements, and what the core gives it. The core calls the features in the order of one list, and
 * knows none of them by name.
 */
@NullMarked
package dev.berth.core.extension;

import org.jspecify.annotations.NullMarked;
