/**
 * What a server on the open network needs before an app sees a request. That is TLS, proxies, limits, compression and
 * the access log.
 */
@NullMarked
package dev.berth.feature.network;

import org.jspecify.annotations.NullMarked;
