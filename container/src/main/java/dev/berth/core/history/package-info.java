/** What is known of an app's releases, as the commands, the API and the page read it. It is all text and numbers. */
@NullMarked
package dev.berth.core.history;

import org.jspecify.annotations.NullMarked;
