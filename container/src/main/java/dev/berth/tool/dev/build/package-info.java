/** Follows the files of a project, compiles what has changed, and gives the files that its WAR would have. It knows nothing of the container. */
@NullMarked
package dev.berth.tool.dev.build;

import org.jspecify.annotations.NullMarked;
