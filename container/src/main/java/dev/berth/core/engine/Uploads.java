package dev.berth.core.engine;

import static org.eclipse.jetty.ee11.servlet.ServletContextRequest.MULTIPART_CONFIG_ELEMENT;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.ee11.servlet.Dispatcher;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** The parts of one multipart request, which Jetty reads once. */
final class Uploads {
    /** The parts of a request up to this size stay in memory, since files for them would cost more than the rest of its work. */
    private static final int SMALL_REQUEST = 32 << 10;

    private static final Pattern TOO_LARGE = Pattern.compile("(?i)exceed|too many|too large|larger than");

    private final AppRequest request;
    private final Parser jetty;
    private @Nullable Collection<Part> parts;
    private @Nullable ServletException failure;

    Uploads(AppRequest request, Parser jetty) {
        this.request = request;
        this.jetty = jetty;
    }

    interface Parser {
        Collection<Part> parts() throws IOException, ServletException;
    }

    /** Jetty wraps every failure alike, and apps tell an upload that is too large by its IllegalStateException. */
    Collection<Part> parts() throws IOException, ServletException {
        if (parts == null && failure == null) {
            MultipartConfigElement config = config();
            try {
                parts = read(config);
            } catch (ServletException e) {
                failure = e;
                // Jetty would throw it again as it completes the request, and break the connection.
                request.removeAttribute(MultiPartFormData.class.getName());
            }
        }
        if (parts != null) {
            return parts;
        }
        Throwable root = ExceptionUtils.getRootCause(failure);
        String why = String.valueOf(root.getMessage());
        if (root instanceof IllegalStateException && TOO_LARGE.matcher(why).find()) {
            throw new HttpException.IllegalStateException(413, "The upload exceeds a size limit: " + why, root);
        }
        throw Objects.requireNonNull(failure);
    }

    /** In a forward or include, the target servlet's configuration counts, which Jetty keeps in its wrapper of the request. */
    private MultipartConfigElement config() throws ServletException {
        ServletRequest api = request.getServletApiRequest();
        ServletRequest current =
                api.getAttribute(Dispatcher.WRAPPED_REQUEST_ATTRIBUTE) instanceof ServletRequest wrapper
                        ? wrapper
                        : api;
        if (current.getAttribute(MULTIPART_CONFIG_ELEMENT) instanceof MultipartConfigElement config) {
            return config;
        }
        if (MimeTypes.getBaseType(api.getContentType()) != MimeTypes.Type.MULTIPART_FORM_DATA) {
            throw new ServletException("The request is not multipart/form-data");
        }
        throw new IllegalStateException("The servlet has no multipart configuration");
    }

    private Collection<Part> read(MultipartConfigElement config) throws IOException, ServletException {
        Request core = request.getServletApiRequest().getRequest();
        // The specification has a relative location begin in the temporary folder, and Jetty in the working directory.
        Path location = request.getContext().getTempDirectory().toPath().resolve(config.getLocation());
        boolean isSmall = request.getLength() >= 0 && request.getLength() <= SMALL_REQUEST;
        int threshold = Math.max(config.getFileSizeThreshold(), isSmall ? SMALL_REQUEST : 0);
        core.setAttribute(
                MULTIPART_CONFIG_ELEMENT,
                new MultipartConfigElement(
                        location.toString(), config.getMaxFileSize(), config.getMaxRequestSize(), threshold));
        RootChanges changes = ((AppContext) request.getServletContextHandler()).rootChanges;
        return jetty.parts().stream()
                .<Part>map(part -> new UploadedPart(part, location, part.getSize() <= threshold, changes))
                .toList();
    }
}
