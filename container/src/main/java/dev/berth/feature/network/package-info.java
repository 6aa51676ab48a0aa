/**
 * The ports, and what happens to a request before an app sees it. That is TLS, proxies, limits and the access log.
 */
@NullMarked
package dev.berth.feature.network;

import org.jspecify.annotations.NullMarked;
