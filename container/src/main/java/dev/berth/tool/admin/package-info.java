/**
 * The admin port: the JSON API, the metrics and the page. Whoever passes its guard can run code.
 */
@NullMarked
package dev.berth.tool.admin;

import org.jspecify.annotations.NullMarked;
