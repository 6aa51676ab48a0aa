/**
 * What an app is given from outside: JNDI names, database pools and context parameters. Each generation has its own.
 */
@NullMarked
package dev.berth.feature.naming;

import org.jspecify.annotations.NullMarked;
