/**
 * Why a retired loader stays. It runs the cures, and where they fail it walks the heap for the chain of references.
 */
@NullMarked
package dev.berth.feature.leaks;

import org.jspecify.annotations.NullMarked;
