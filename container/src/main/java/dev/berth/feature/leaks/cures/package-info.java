/**
 * The cures, one small class for each kind of reference that would hold a retired loader. A cure touches only what
 * the retired generation owns, and says what it did.
 */
@NullMarked
package dev.berth.feature.leaks.cures;

import org.jspecify.annotations.NullMarked;
