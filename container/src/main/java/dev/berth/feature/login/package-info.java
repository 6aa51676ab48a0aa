/**
 * BASIC and FORM login for every app. The users come from one file in {@code conf/}.
 */
@NullMarked
package dev.berth.feature.login;

import org.jspecify.annotations.NullMarked;
