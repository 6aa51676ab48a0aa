/**
 * The home, its settings and the log, and problems as plain text. Every other package builds on this one, and declares
 * the settings that it reads.
 */
@NullMarked
package dev.berth.core.config;

import org.jspecify.annotations.NullMarked;
