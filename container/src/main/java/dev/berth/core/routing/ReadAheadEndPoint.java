package dev.berth.core.routing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executor;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.io.WriteFlusher;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/**
 * A socket whose selector reads a short message itself, before it hands the connection to a request thread.
 *
 * <p>Jetty leaves the bytes in the socket. It must then take the socket out of the selector, which would otherwise report
 * it again at once, and after the answer wake the selector to put it back. That is four of a request's seven system calls.
 */
final class ReadAheadEndPoint extends SocketChannelEndPoint {
    private static final ThreadLocal<ByteBuffer> SCRATCH =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(4096));

    private final Executor executor;
    private ByteBuffer ahead = BufferUtil.EMPTY_BUFFER;
    private SelectionKey key;

    /** Whether the key has OP_READ. It keeps that after a message that was read ahead whole. */
    private boolean hasReadInterest;

    /**
     * Whether a read callback is registered and no task to call it has been handed out yet. Each callback gets one task
     * only: a second could find a later callback that blocks, and run it on the selector's thread.
     */
    private boolean callbackIsWaiting;

    ReadAheadEndPoint(SocketChannel channel, ManagedSelector selector, SelectionKey key, Connector connector) {
        super(channel, selector, key, connector.getScheduler());
        this.key = key;
        this.executor = connector.getExecutor();
        setIdleTimeout(connector.getIdleTimeout());
    }

    /** Input that nobody has asked for stays in the socket, so that a client cannot send faster than the app reads. */
    @Override
    public synchronized @Nullable Runnable onSelected() {
        boolean isReadable = key.isReadable();
        boolean isWritable = key.isWritable();
        Runnable task = super.onSelected();
        if (!isReadable) {
            return task;
        }
        if (!callbackIsWaiting) {
            hasReadInterest = false;
            WriteFlusher writer = getWriteFlusher();
            return isWritable ? Invocable.from(writer.getCallbackInvocationType(), writer::completeWrite) : null;
        }
        callbackIsWaiting = false;
        hasReadInterest = readAhead();
        if (hasReadInterest) {
            super.needsFillInterest();
        }
        return task;
    }

    @Override
    protected synchronized void needsFillInterest() {
        callbackIsWaiting = !ahead.hasRemaining();
        if (!callbackIsWaiting) {
            executor.execute(getFillInterest()::fillable);
        } else if (!hasReadInterest) {
            hasReadInterest = true;
            super.needsFillInterest();
        }
    }

    @Override
    public synchronized int fill(ByteBuffer buffer) throws IOException {
        if (!ahead.hasRemaining() || isInputShutdown()) {
            ahead = BufferUtil.EMPTY_BUFFER;
            return super.fill(buffer);
        }
        notIdle();
        return BufferUtil.append(buffer, ahead);
    }

    @Override
    public synchronized void replaceKey(SelectionKey newKey) {
        key = newKey;
        super.replaceKey(newKey);
    }

    /** Reads into {@link #ahead}, and returns whether that got some bytes and left none in the socket. */
    private boolean readAhead() {
        ByteBuffer scratch = SCRATCH.get().clear();
        try {
            if (getChannel().read(scratch) <= 0) {
                return false;
            }
        } catch (IOException e) {
            return false; // The request thread meets the broken connection too.
        }
        boolean isAll = scratch.hasRemaining();
        ahead = ByteBuffer.allocate(scratch.position()).put(scratch.flip()).flip();
        return isAll;
    }
}
