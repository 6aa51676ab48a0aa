/**
 * The two class loaders, and the one policy that decides where a class or resource comes from. It also scans what
 * is on a class path without loading any of it.
 */
@NullMarked
package dev.berth.core.loading;

import org.jspecify.annotations.NullMarked;
