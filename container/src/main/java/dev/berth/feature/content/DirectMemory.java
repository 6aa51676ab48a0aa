package dev.berth.feature.content;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Memory outside the heap, from which the kernel sends with no copy in between. All apps share one allowance. */
final class DirectMemory {
    private static final Semaphore FREE_BYTES = new Semaphore((int) Math.min(64 << 20, limitOfTheJvm() / 8));

    private static final Cleaner CLEANER = Cleaner.create();

    private DirectMemory() {}

    /** Null where the allowance is used up. A buffer counts until it has been collected. */
    static @Nullable ByteBuffer tryAllocate(int size) {
        if (!FREE_BYTES.tryAcquire(size)) {
            return null;
        }
        try {
            ByteBuffer buffer = ByteBuffer.allocateDirect(size);
            CLEANER.register(buffer, () -> FREE_BYTES.release(size));
            return buffer;
        } catch (OutOfMemoryError usedUpByOthers) {
            return null; // The bytes stay taken, so that the next requests do not run into that limit too.
        }
    }

    /** Jetty's buffers count against it too. Unless it is set, it is the size of the heap. */
    private static long limitOfTheJvm() {
        long given = Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxDirectMemorySize")
                .getValue());
        return given > 0 ? given : Runtime.getRuntime().maxMemory();
    }
}
