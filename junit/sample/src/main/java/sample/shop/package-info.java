/** A small app with a login, for the sample test. */
@NullMarked
package sample.shop;

import org.jspecify.annotations.NullMarked;
