package dev.berth.feature.sessions;

import dev.berth.core.config.Log;
import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpSessionActivationListener;
import jakarta.servlet.http.HttpSessionEvent;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.eclipse.jetty.ee11.webapp.WebAppContext;

/**
 * Turns one generation's sessions into bytes and back. It does so in that generation's context, whoever asks: the
 * app's code expects its own context loader, and a login finds its security handler there.
 */
final class Packing {
    private final AtomicBoolean warned = new AtomicBoolean();
    private final String generation;
    private final WebAppContext context;
    private final Losses losses;

    Packing(String generation, WebAppContext context) {
        this.generation = generation;
        this.context = context;
        losses = new Losses(generation);
    }

    SerializedSession pack(LiveSession session) {
        var data = session.getSessionData();
        return SerializedSession.of(
                data, inContext(() -> Packer.pack(data.getAllAttributes(), session.unread.values(), losses)));
    }

    /** Fills a new session. It fails as a whole only for bytes that no release up to this one wrote. */
    void unpack(byte[] attributes, LiveSession session) {
        try {
            SerializedAttributes packed = SerializedAttributes.from(attributes);
            Unpacker read = inContext(() -> new Unpacker(packed, context.getClassLoader(), losses));
            session.getSessionData().putAllAttributes(read.values);
            session.unread.putAll(read.unread);
        } catch (IOException e) {
            if (warned.compareAndSet(false, true)) {
                Log.warn(generation + " cannot read a stored HTTP session: " + e + ".", "Its request failed with 503.");
            }
            throw new SessionUnavailable("Your session cannot be read.");
        }
    }

    void passivate(LiveSession session) {
        tell(session, HttpSessionActivationListener::sessionWillPassivate);
    }

    void activate(LiveSession session) {
        tell(session, HttpSessionActivationListener::sessionDidActivate);
    }

    private void tell(LiveSession session, BiConsumer<HttpSessionActivationListener, HttpSessionEvent> news) {
        session.getSessionData().getAllAttributes().forEach((name, value) -> {
            if (value instanceof HttpSessionActivationListener listener) {
                try {
                    HttpSession api = session.getApi();
                    context.getContext().run(() -> news.accept(listener, new HttpSessionEvent(api)));
                } catch (Throwable failure) {
                    losses.listenerFailed(name, value.getClass().getName(), failure);
                }
            }
        });
    }

    private <T> T inContext(Supplier<T> work) {
        AtomicReference<T> result = new AtomicReference<>();
        context.getContext().run(() -> result.set(work.get()));
        return Objects.requireNonNull(result.get());
    }
}
