/**
 * The descriptors that an app carries for other containers, such as Tomcat's {@code META-INF/context.xml}. Address
 * restrictions are applied, whatever else may restrict access refuses the version, and the rest is reported.
 */
@NullMarked
package dev.berth.feature.tomcat;

import org.jspecify.annotations.NullMarked;
