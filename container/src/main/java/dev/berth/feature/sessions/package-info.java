/**
 * HTTP sessions that outlive a generation, in memory or in PostgreSQL. A session lives in one generation at a time,
 * and passes to another as bytes once no request is using it.
 */
@NullMarked
package dev.berth.feature.sessions;

import org.jspecify.annotations.NullMarked;
