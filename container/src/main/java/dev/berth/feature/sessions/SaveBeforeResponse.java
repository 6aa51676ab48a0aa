package dev.berth.feature.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.routing.LateFailure;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Saves a request's session before the first and the last byte of the response are sent, so that a complete response
 * implies a saved session. Jetty itself would log a failed save and send the response anyway.
 */
final class SaveBeforeResponse extends HttpStream.Wrapper {
    private final Request served;
    private final Runnable save;
    private int sentStatus;
    private long sentBytes;

    /** @param save throws {@link SessionUnavailable} if it fails */
    SaveBeforeResponse(HttpStream stream, Request served, Runnable save) {
        super(stream);
        this.served = served;
        this.save = save;
    }

    @Override
    public void send(
            MetaData.Request request,
            MetaData.@Nullable Response head,
            boolean last,
            @Nullable ByteBuffer content,
            Callback callback) {
        try {
            if (last || (head != null && !HttpStatus.isInterim(head.getStatus()))) {
                save.run();
            }
        } catch (SessionUnavailable failure) {
            served.setAttribute(ErrorHandler.ERROR_MESSAGE, failure.getReason());
            Callback abortAfterSend = Callback.from(() -> callback.failed(failure), callback::failed);
            if (head == null) {
                new LateFailure(sentStatus, sentBytes).noteOn(served);
                callback.failed(failure);
            } else {
                sendError(request, head, failure, last ? callback : abortAfterSend);
            }
            return;
        }
        sentStatus = head == null ? sentStatus : head.getStatus();
        sentBytes += BufferUtil.length(content);
        super.send(request, head, last, content, callback);
    }

    @Override
    public void succeeded() {
        saveLateChanges();
        super.succeeded();
    }

    @Override
    public void failed(Throwable failure) {
        saveLateChanges();
        super.failed(failure);
    }

    private void sendError(
            MetaData.Request request, MetaData.Response head, SessionUnavailable failure, Callback callback) {
        byte[] text = (failure.getReason() + "\n").getBytes(UTF_8);
        HttpFields fields = HttpFields.build()
                .put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8")
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put(HttpHeader.CONNECTION, "close");
        var error = new MetaData.Response(failure.getCode(), null, head.getHttpVersion(), fields, text.length);
        sentStatus = failure.getCode();
        sentBytes = text.length;
        new LateFailure(sentStatus, sentBytes).noteOn(served);
        super.send(request, error, true, ByteBuffer.wrap(text), callback);
    }

    /** An app may change the session after the response is complete, for example after sendRedirect. */
    private void saveLateChanges() {
        try {
            save.run();
        } catch (SessionUnavailable ignored) {
            // The response is over, so the client cannot be told.
        }
    }
}
