/**
 * What a generation has that two copies of an app cannot share, such as a port, a file or a repeating job. A few methods
 * of the JDK report to this package, and the core asks it before it lets two generations overlap.
 */
@NullMarked
package dev.berth.feature.claims;

import org.jspecify.annotations.NullMarked;
