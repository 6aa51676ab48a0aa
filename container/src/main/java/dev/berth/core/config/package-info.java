/**
 * The home and its settings. Each package declares the settings that it reads.
 */
@NullMarked
package dev.berth.core.config;

import org.jspecify.annotations.NullMarked;
