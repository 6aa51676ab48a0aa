/**
 * The commands, and the wiring of the server. Those that operate a running Berth are clients of its JSON API.
 */
@NullMarked
package dev.berth.tool.cli;

import org.jspecify.annotations.NullMarked;
