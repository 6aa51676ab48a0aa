/**
 * The two class loaders and the one policy that decides where a class or resource comes from. It can also give its
 * reasons, as text.
 */
@NullMarked
package dev.berth.core.loading;

import org.jspecify.annotations.NullMarked;
