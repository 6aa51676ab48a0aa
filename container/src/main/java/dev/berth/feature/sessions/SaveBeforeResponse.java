package dev.berth.feature.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Saves a request's session before the first and the last byte of its answer leave, so that a whole answer means a
 * saved session. Jetty alone logs a failed save and sends the answer anyway.
 */
final class SaveBeforeResponse extends HttpStream.Wrapper {
    private final Runnable save;

    /** The save throws {@link SessionUnavailable}. */
    SaveBeforeResponse(HttpStream stream, Runnable save) {
        super(stream);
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
            Callback cutShort = Callback.from(() -> callback.failed(failure), callback::failed);
            if (head == null) {
                callback.failed(failure);
            } else {
                refuse(request, head, failure, last ? callback : cutShort);
            }
            return;
        }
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

    private void refuse(MetaData.Request request, MetaData.Response head, SessionUnavailable why, Callback callback) {
        byte[] text = (why.getReason() + "\n").getBytes(UTF_8);
        HttpFields fields = HttpFields.build()
                .put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8")
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put(HttpHeader.CONNECTION, "close");
        var refusal = new MetaData.Response(why.getCode(), null, head.getHttpVersion(), fields, text.length);
        super.send(request, refusal, true, ByteBuffer.wrap(text), callback);
    }

    /** An app may change the session after it has answered, as after a redirect. */
    private void saveLateChanges() {
        try {
            save.run();
        } catch (SessionUnavailable ignored) {
            // There is no one left to tell.
        }
    }
}
