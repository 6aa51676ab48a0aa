package dev.berth.tool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.apache.commons.io.IOUtils;

/**
 * Downloads a WAR. It uses HttpURLConnection and follows redirects itself, because java.net.http has no timeout for a
 * response body that stalls.
 */
final class Download {
    private static final int MAX_REDIRECTS = 10;

    private Download() {}

    static void fetch(URI url, Path target, long limit) throws Refusal {
        // Messages omit the URL's password and query, which may be secret and could end up in a build log.
        String safeUrl = url.toString().replaceFirst("//[^/]*@", "//").replaceFirst("[?#].*", "");
        try {
            HttpURLConnection connection = followRedirects(url, safeUrl);
            long size = connection.getContentLengthLong();
            if (size > limit) {
                throw tooLarge(limit);
            }
            try (InputStream body = new Progress(connection.getInputStream(), "Fetching " + safeUrl, size, "Fetched");
                    OutputStream file = Files.newOutputStream(target)) {
                long copied = IOUtils.copyLarge(body, file, 0, limit + 1);
                if (copied > limit) {
                    throw tooLarge(limit);
                }
                if (copied < size) {
                    throw new IOException("only " + copied + " of " + size + " bytes came");
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new Refusal(safeUrl + " cannot be fetched: " + e + ".", "Nothing changed.");
        }
    }

    static Refusal tooLarge(long limit) {
        return new Refusal("The WAR is larger than " + limit + " bytes.", "Raise the server's max-upload.");
    }

    private static HttpURLConnection followRedirects(URI first, String safeUrl) throws IOException, Refusal {
        URI url = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            HttpURLConnection connection = open(url);
            int status = connection.getResponseCode();
            if (status == 200) {
                return connection;
            }
            String location = connection.getHeaderField("Location");
            connection.disconnect();
            if (status / 100 != 3 || location == null) {
                throw new Refusal(safeUrl + " answered " + status + ".", "Check the URL.");
            }
            URI next = url.resolve(location);
            if (!"https".equalsIgnoreCase(next.getScheme()) && !url.getScheme().equalsIgnoreCase(next.getScheme())) {
                throw new Refusal(
                        safeUrl + " redirects to a URL that is not https.", "Fetch the WAR yourself if you trust it.");
            }
            url = next;
        }
        throw new Refusal(safeUrl + " redirects more than " + MAX_REDIRECTS + " times.", "Check the URL.");
    }

    private static HttpURLConnection open(URI url) throws IOException {
        var connection = (HttpURLConnection) url.toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(30_000);
        connection.setReadTimeout(60_000);
        connection.setRequestProperty("Accept", "*/*");
        if (url.getUserInfo() != null) {
            String credentials =
                    Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));
            connection.setRequestProperty("Authorization", "Basic " + credentials);
        }
        return connection;
    }
}
