/** Keeps each app's journal and recent errors, and notices a release that starts and then fails. */
@NullMarked
package dev.berth.feature.releases;

import org.jspecify.annotations.NullMarked;
