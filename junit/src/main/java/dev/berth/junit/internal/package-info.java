/** Runs Berth's jar as a process, for the extension and for Berth's own tests. Any release may change it. */
@NullMarked
package dev.berth.junit.internal;

import org.jspecify.annotations.NullMarked;
