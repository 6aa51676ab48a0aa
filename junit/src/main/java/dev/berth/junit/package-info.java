/** Redeploy tests in JUnit 5 and 6. {@link dev.berth.junit.BerthExtension} starts Berth's jar, and speaks its JSON API. */
@NullMarked
package dev.berth.junit;

import org.jspecify.annotations.NullMarked;
