/**
 * The descriptors that an app carries for other containers, such as Tomcat's {@code META-INF/context.xml}. Berth
 * applies address restrictions, refuses an app with anything else that may restrict access, and logs the rest.
 */
@NullMarked
package dev.berth.feature.tomcat;

import org.jspecify.annotations.NullMarked;
