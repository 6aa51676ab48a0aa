/**
 * The cures, one small class for each kind of reference that would leak a retired class loader, and the runner that
 * applies them. A cure touches only what belongs to the retired app, which the code calls "own", and reports what it
 * did.
 */
@NullMarked
package dev.berth.feature.leaks.cures;

import org.jspecify.annotations.NullMarked;
