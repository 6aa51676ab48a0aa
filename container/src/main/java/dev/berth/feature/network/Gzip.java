package dev.berth.feature.network;

import org.eclipse.jetty.compression.gzip.GzipCompression;
import org.eclipse.jetty.compression.gzip.GzipEncoderConfig;
import org.eclipse.jetty.compression.server.CompressionConfig;
import org.eclipse.jetty.compression.server.CompressionHandler;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Compresses responses, and leaves request bodies as the client sent them. */
final class Gzip extends CompressionHandler {
    private static final int MIN_COMPRESS_BYTES = 1024;

    static Handler around(Handler router) {
        GzipEncoderConfig encoder = new GzipEncoderConfig();
        encoder.setSyncFlush(true); // What an app flushes must reach the client.
        GzipCompression compression = new GzipCompression();
        compression.setDefaultEncoderConfig(encoder);
        compression.setMinCompressSize(MIN_COMPRESS_BYTES);
        Gzip gzip = new Gzip();
        gzip.setHandler(router);
        gzip.putCompression(compression);
        gzip.putConfiguration(
                "/",
                CompressionConfig.builder()
                        .defaults()
                        .compressExcludeMimeType("text/event-stream")
                        .decompressExcludeEncoding("gzip")
                        .build());
        return gzip;
    }

    /** Skips range requests. Jetty would compress the range while Content-Range still counts uncompressed bytes. */
    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        return request.getHeaders().contains(HttpHeader.RANGE)
                ? getHandler().handle(request, response, callback)
                : super.handle(request, response, callback);
    }
}
