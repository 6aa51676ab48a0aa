/**
 * The admin port: the JSON API, the metrics and the web page. Anyone who may deploy through it can run code on the
 * server.
 */
@NullMarked
package dev.berth.tool.admin;

import org.jspecify.annotations.NullMarked;
