/** Where a project has its files, and how it is compiled, as Maven or the flags tell it. {@code LayoutExtension} and what it calls run inside Maven. */
@NullMarked
package dev.berth.tool.dev.project;

import org.jspecify.annotations.NullMarked;
