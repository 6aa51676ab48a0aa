package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Sha256;
import dev.berth.core.watch.ZipEnd;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/** Unpacks a WAR into blobs, checking each entry's size and checksum. */
record WarReader(Path drop, String name, DropLimits limits) implements AppSnapshots.DropReader {
    private static final List<ZipMethod> METHODS =
            List.of(ZipMethod.STORED, ZipMethod.DEFLATED, ZipMethod.ENHANCED_DEFLATED, ZipMethod.BZIP2);

    @Override
    public NavigableMap<String, String> files(Blobs blobs, List<String> notes) throws IOException, Refusal {
        try (FileChannel channel = FileChannel.open(drop)) {
            ZipEnd end = ZipEnd.of(channel)
                    .orElseThrow(() -> new IncompleteWar(name, "it is cut short, or no ZIP archive at all"));
            if (end.listsMoreThan(channel, limits.entries())) {
                throw limits.tooMany(name);
            }
            try (ZipFile zip = open(channel)) {
                List<ZipArchiveEntry> entries = Collections.list(zip.getEntriesInPhysicalOrder());
                checkSize(entries);
                WarPaths paths = new WarPaths(name, notes);
                NavigableMap<String, String> files = new TreeMap<>();
                for (Map.Entry<String, ZipArchiveEntry> each : paths.of(entries).entrySet()) {
                    String path = each.getKey();
                    files.put(path, AppLayout.isFolder(path) ? Snapshot.FOLDER : unpack(zip, each.getValue(), blobs));
                }
                return paths.withFolders(files, limits);
            }
        }
    }

    /** Reading the first archive costs 0.1 s of class loading, which another core can do while Jetty is set up. */
    static void warmUp() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            try (ZipOutputStream out = new ZipOutputStream(bytes)) {
                out.putNextEntry(new ZipEntry("a"));
            }
            try (ZipFile zip = ZipFile.builder()
                            .setSeekableByteChannel(new SeekableInMemoryByteChannel(bytes.toByteArray()))
                            .get();
                    InputStream in = zip.getInputStream(zip.getEntry("a"))) {
                Sha256.whileCopying(in, OutputStream.nullOutputStream());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ZipFile open(FileChannel channel) throws IncompleteWar {
        try {
            return ZipFile.builder().setSeekableByteChannel(channel).get();
        } catch (IOException | IllegalArgumentException e) {
            throw new IncompleteWar(name, "its list of entries is damaged");
        }
    }

    private void checkSize(List<ZipArchiveEntry> entries) throws Refusal {
        long left = limits.bytes();
        for (ZipArchiveEntry entry : entries) {
            left -= entry.getSize();
            if (left < 0 || entry.getSize() < 0) {
                throw limits.tooLarge(name);
            }
        }
    }

    private String unpack(ZipFile zip, ZipArchiveEntry entry, Blobs blobs) throws IOException, Refusal {
        ZipMethod method = ZipMethod.getMethodByCode(entry.getMethod());
        if (!zip.canReadEntryData(entry) || method == null || !METHODS.contains(method)) {
            throw new Refusal(
                    entry.getName() + " in " + name + " is encrypted, or packed by an unusual method.",
                    "Pack the WAR with jar or zip, and with no password.");
        }
        try {
            if (entry.getSize() < Blobs.SMALL) {
                return inflate(zip, entry, blobs);
            }
            // Most of a new WAR is jars that the last one had too, and a digest costs far less than inflating.
            String key =
                    packedDigest(zip, entry) + " " + entry.getMethod() + " " + entry.getCrc() + " " + entry.getSize();
            String digest = blobs.derivedFrom(key);
            if (digest == null) {
                digest = inflate(zip, entry, blobs);
                blobs.derived().put(key, digest);
            }
            return digest;
        } catch (UncheckedIOException damage) {
            throw new IncompleteWar(name, entry.getName() + " is damaged, or does not agree with its checksum");
        }
    }

    private static String packedDigest(ZipFile zip, ZipArchiveEntry entry) {
        try (InputStream packed = zip.getRawInputStream(entry)) {
            return Sha256.whileCopying(packed, OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String inflate(ZipFile zip, ZipArchiveEntry entry, Blobs blobs) throws IOException {
        try (InputStream in = new VerifyingStream(zip.getInputStream(entry), entry)) {
            return blobs.put(in);
        }
    }

    /** Throws UncheckedIOException, so that the caller can tell a damaged archive from a full disk. */
    private static final class VerifyingStream extends FilterInputStream {
        private final CRC32 crc = new CRC32();
        private final long expected;
        private long left;

        VerifyingStream(InputStream in, ZipArchiveEntry entry) {
            super(in);
            this.expected = entry.getCrc();
            this.left = entry.getSize();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            try {
                int count = in.read(buffer, offset, length);
                if (count > 0) {
                    crc.update(buffer, offset, count);
                    left -= count;
                }
                if (left < 0 || (count < 0 && (left > 0 || crc.getValue() != expected))) {
                    throw new IOException("wrong size or checksum");
                }
                return count;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
