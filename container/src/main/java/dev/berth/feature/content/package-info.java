/**
 * An app's static files, and the cache of the small ones.
 */
@NullMarked
package dev.berth.feature.content;

import org.jspecify.annotations.NullMarked;
