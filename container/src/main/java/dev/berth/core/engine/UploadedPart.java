package dev.berth.core.engine;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One part of an upload. A file saved by {@link #write} stays, whether Jetty holds it in memory or in a file. */
final class UploadedPart implements Part {
    private final Part part;
    private final Path location;
    private final boolean isInMemory;
    private final RootChanges changes;

    /** Whether write has moved the temporary file to the app's target, which Jetty would still move or delete. */
    private boolean isMoved;

    private boolean isDeleted;

    UploadedPart(Part part, Path location, boolean isInMemory, RootChanges changes) {
        this.part = part;
        this.location = location;
        this.isInMemory = isInMemory;
        this.changes = changes;
    }

    @Override
    public synchronized void write(String name) throws IOException {
        changes.noteWrite();
        Path target = Files.createDirectories(location).resolve(name);
        if (isInMemory || isMoved || isDeleted) {
            copyTo(target);
        } else {
            part.write(target.toString());
            isMoved = true;
        }
    }

    /** Jetty would write straight into the target, so that a full disk destroys what was there. */
    private void copyTo(Path target) throws IOException {
        Path whole = Files.createTempFile(location, "upload", "");
        try {
            try (InputStream in = getInputStream();
                    OutputStream out = Files.newOutputStream(whole)) {
                in.transferTo(out);
            }
            Files.move(whole, target, REPLACE_EXISTING);
        } finally {
            Files.deleteIfExists(whole);
        }
    }

    @Override
    public synchronized void delete() throws IOException {
        if (!isMoved && !isDeleted) {
            part.delete();
            isDeleted = true;
        }
    }

    @Override
    public synchronized InputStream getInputStream() throws IOException {
        if (isDeleted) {
            throw new IOException("The part " + getName() + " has been deleted");
        }
        return part.getInputStream();
    }

    @Override
    public @Nullable String getContentType() {
        return part.getContentType();
    }

    @Override
    public String getName() {
        return part.getName();
    }

    @Override
    public @Nullable String getSubmittedFileName() {
        return part.getSubmittedFileName();
    }

    @Override
    public long getSize() {
        return part.getSize();
    }

    @Override
    public @Nullable String getHeader(String name) {
        return part.getHeader(name);
    }

    @Override
    public Collection<String> getHeaders(String name) {
        return part.getHeaders(name);
    }

    @Override
    public Collection<String> getHeaderNames() {
        return part.getHeaderNames();
    }
}
