package dev.berth.feature.sessions;

import dev.berth.sessions.SharedReference;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the sessions of a {@link SessionBatch} share. Each block is an object stream with one such object, followed by
 * those of its parts that may be referred to. It is read by itself, so that its failure costs no other block.
 */
final class SharedObjects {
    private final List<byte[]> blocks = new ArrayList<>();

    /** Returns the block's number. */
    synchronized int add(byte[] block) {
        blocks.add(block);
        return blocks.size() - 1;
    }

    synchronized List<byte[]> blocks() {
        return List.copyOf(blocks);
    }

    private synchronized byte[] block(int number) {
        return blocks.get(number);
    }

    /** One generation's instances of those objects. It must not hold the blocks, which are the key to it in a weak map. */
    static final class Reader {
        private final WeakReference<SharedObjects> source;
        private final ClassLoader appLoader;

        /** The objects of each block that has been asked for. One that could not be read is a {@link Failure}. */
        private final Map<Integer, List<Object>> byBlock = new ConcurrentHashMap<>();

        private record Failure(String why) {}

        Reader(SharedObjects source, ClassLoader appLoader) {
            this.source = new WeakReference<>(source);
            this.appLoader = appLoader;
        }

        Object get(SharedReference reference) throws IOException {
            List<Object> objects = byBlock.computeIfAbsent(reference.block(), first -> new ArrayList<>());
            synchronized (objects) {
                if (objects.isEmpty()) {
                    read(reference.block(), objects);
                }
                Object found = objects.get(Math.min(reference.index(), objects.size() - 1));
                if (found instanceof Failure failure) {
                    throw new IOException("an object that it shares with other sessions failed: " + failure.why());
                }
                return found;
            }
        }

        /** A failure after which the stream cannot go on comes last, and stands for all the rest. */
        private void read(int block, List<Object> objects) {
            var bytes = new ByteArrayInputStream(
                    Objects.requireNonNull(source.get()).block(block));
            try (var in = new AttributeInputStream(bytes, appLoader, this)) {
                objects.add(next(in));
                for (int parts = in.readInt(); parts > 0; parts--) {
                    objects.add(next(in));
                }
            } catch (Throwable failure) {
                objects.add(new Failure(failure.toString()));
            }
        }

        private static Object next(AttributeInputStream in) throws IOException {
            try {
                return in.readValue();
            } catch (ClassNotFoundException e) {
                return new Failure("the class " + e.getMessage());
            }
        }
    }
}
