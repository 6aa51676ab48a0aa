/**
 * Takes a drop along its way, from the watcher to the verdict. It is the only code that changes an app's state.
 */
@NullMarked
package dev.berth.core.deploy;

import org.jspecify.annotations.NullMarked;
