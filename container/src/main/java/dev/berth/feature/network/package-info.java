/**
 * What a server on a public network needs in front of its apps: TLS, proxy support, limits, compression and the access
 * log.
 */
@NullMarked
package dev.berth.feature.network;

import org.jspecify.annotations.NullMarked;
