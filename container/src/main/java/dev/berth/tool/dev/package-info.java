/** {@code berth dev}: it keeps a drop in step with a project, and shows what goes wrong in the browser. Nothing here runs under {@code berth serve}. */
@NullMarked
package dev.berth.tool.dev;

import org.jspecify.annotations.NullMarked;
