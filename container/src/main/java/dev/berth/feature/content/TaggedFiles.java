package dev.berth.feature.content;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.content.HttpContent;
import org.jspecify.annotations.Nullable;

/**
 * Gives each file a strong ETag from its size and time, which Berth moves on whenever the content changes. Jetty's tag is
 * weak, so no download could be resumed by it, and it depends on the generation's root.
 */
record TaggedFiles(HttpContent.Factory files) implements HttpContent.Factory {
    @Override
    public @Nullable HttpContent getContent(String path) throws IOException {
        HttpContent content = files.getContent(path);
        if (content == null || content.getResource().isDirectory()) {
            return content;
        }
        String tag = Long.toHexString(content.getContentLengthValue()) + "." + Long.toHexString(timeOf(content));
        HttpField field = new HttpField(HttpHeader.ETAG, '"' + tag + '"');
        return new HttpContent.Wrapper(content) {
            @Override
            public HttpField getETag() {
                return field;
            }

            @Override
            public String getETagValue() {
                return field.getValue();
            }
        };
    }

    static boolean isInJar(HttpContent content) {
        return "jar".equals(content.getResource().getURI().getScheme());
    }

    /** A reproducible build gives every version of an entry the same time, so that of its jar counts. */
    private static long timeOf(HttpContent content) throws IOException {
        if (!isInJar(content)) {
            return content.getLastModifiedInstant().toEpochMilli();
        }
        String jar = content.getResource().getURI().getRawSchemeSpecificPart().split("!/", 2)[0];
        return Files.getLastModifiedTime(Path.of(URI.create(jar))).toMillis();
    }
}
