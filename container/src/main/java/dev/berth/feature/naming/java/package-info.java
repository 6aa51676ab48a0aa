/** The one class of Berth's that apps load. JNDI dictates its name and the last part of its package. */
@NullMarked
package dev.berth.feature.naming.java;

import org.jspecify.annotations.NullMarked;
