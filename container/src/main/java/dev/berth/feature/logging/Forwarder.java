package dev.berth.feature.logging;

import java.util.logging.Handler;
import java.util.logging.LogRecord;

/** An app's view of one of the JVM's handlers. Changing or closing it leaves that handler as it is. */
final class Forwarder extends Handler {
    private final Handler target;

    Forwarder(Handler target) {
        this.target = target;
    }

    @Override
    public void publish(LogRecord record) {
        if (isLoggable(record)) {
            target.publish(record);
        }
    }

    @Override
    public void flush() {
        target.flush();
    }

    @Override
    public void close() {}
}
