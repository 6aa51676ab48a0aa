/**
 * Jakarta WebSocket, on Jetty's implementation. It is set up only for an app whose classes mention the API.
 */
@NullMarked
package dev.berth.feature.websocket;

import org.jspecify.annotations.NullMarked;
