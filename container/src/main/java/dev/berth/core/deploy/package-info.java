/**
 * An app's state, the policy that decides what it should serve, and the order of a redeploy. It is the only code that
 * changes an app, and tools reach it through {@link dev.berth.core.deploy.Container}.
 */
@NullMarked
package dev.berth.core.deploy;

import org.jspecify.annotations.NullMarked;
