/**
 * What an app writes under its root. The root is under {@code data/}, and a redeploy replaces only the shipped files in
 * it.
 */
@NullMarked
package dev.berth.feature.files;

import org.jspecify.annotations.NullMarked;
