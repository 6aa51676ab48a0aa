/**
 * JSP pages and tag libraries, on Apache's Jasper. None of Jasper is loaded until a page or a library needs it.
 */
@NullMarked
package dev.berth.feature.jsp;

import org.jspecify.annotations.NullMarked;
