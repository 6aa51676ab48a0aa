package dev.berth.tool.cli;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Faults;
import dev.berth.core.config.Log;
import dev.berth.core.verdict.Heap;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Keeps Berth from being alive but dead. It runs on the main thread, and needs no heap to go on. */
final class Watchdog {
    private static final int EXIT_STATUS = 3;
    private static final long SECOND = 1_000_000_000;
    private static final long PATIENCE = 30 * SECOND;

    /** Made now, since a literal becomes a string only where it is first used. */
    private final String heapIsFull;

    private final byte[] lastWords =
            "Berth ends, since its heap has been full for half a minute.\n".getBytes(StandardCharsets.UTF_8);
    private final FileOutputStream standardOutput = new FileOutputStream(FileDescriptor.out);
    private final Runtime runtime = Runtime.getRuntime();
    private final BooleanSupplier portsAnswer;
    private long lastWithRoom = System.nanoTime();
    private long lastAnswer = lastWithRoom;

    Watchdog(BooleanSupplier portsAnswer) {
        this.portsAnswer = portsAnswer;
        this.heapIsFull = "its heap has been full for half a minute";
        // Linking calls and handlers takes heap, so that is done while there is some.
        write(new byte[0]);
        // A class whose initialiser runs out of heap is lost for good, and the cures' arithmetic on times needs this
        // one.
        var unusedButInitialises = BigDecimal.ONE;
        var unused = List.of(OutOfMemoryError.class, InterruptedException.class);
    }

    /** Returns at the signal. If Berth cannot recover before that, this closes what it can and ends the process. */
    void watchUntil(CompletableFuture<Void> signal, Runnable close) {
        Thread main = Thread.currentThread();
        var unused = signal.thenRun(() -> LockSupport.unpark(main));
        while (!signal.isDone()) {
            if (Faults.fatal() != null) {
                end(close);
            }
            check();
            LockSupport.parkNanos(SECOND);
        }
    }

    private void check() {
        long now = System.nanoTime();
        try {
            if (Heap.isExhausted()) {
                lastAnswer = now;
            } else {
                lastWithRoom = now;
                Heap.keepReserve();
                lastAnswer = portsAnswer.getAsBoolean() ? now : lastAnswer;
            }
        } catch (Throwable fault) {
            Faults.survive(fault);
        }
        if (now - lastWithRoom > PATIENCE) {
            Faults.giveUp(heapIsFull);
        } else if (now - lastAnswer > PATIENCE) {
            Faults.giveUp("a port has not answered for half a minute");
        }
    }

    private void end(Runnable close) {
        try {
            Heap.releaseReserve();
            Log.warn("Berth ends, since " + Faults.fatal() + ".", "Have a service manager start it again.");
            DaemonThreads.start("berth-shutdown", close).join(PATIENCE / 1_000_000);
        } catch (OutOfMemoryError e) {
            write(lastWords);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            runtime.halt(EXIT_STATUS);
        }
    }

    private void write(byte[] bytes) {
        try {
            standardOutput.write(bytes);
        } catch (IOException closed) {
            // The exit status still tells.
        }
    }
}
