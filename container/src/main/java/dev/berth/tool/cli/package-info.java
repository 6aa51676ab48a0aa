/**
 * The command line, and the code that assembles and starts the server. Commands that operate a running Berth are
 * clients of its JSON API.
 */
@NullMarked
package dev.berth.tool.cli;

import org.jspecify.annotations.NullMarked;
