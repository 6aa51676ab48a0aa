package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** Reads a request's form ahead of Jetty, which then reuses the fields. By itself it ignores the app's encoding. */
final class Forms {
    private Forms() {}

    /** @param bodyTaken whether the app has asked for the body, which is then no longer Berth's to read */
    static void read(AppRequest request, @Nullable String encoding, boolean bodyTaken) {
        AppContext context = (AppContext) request.getServletContextHandler();
        Request core = request.getServletApiRequest().getRequest();
        if (context.acceptsLatin1Forms() && !isUtf8(core.getHttpURI().getQuery())) {
            request.setQueryEncoding(ISO_8859_1.name());
        }
        Charset assumed = core.getLength() == 0 ? null : FormFields.getFormEncodedCharset(core);
        if (assumed == null) {
            return;
        }
        if (bodyTaken) {
            FormFields.setFields(core, Fields.EMPTY);
        } else if (encoding == null && context.acceptsLatin1Forms()) {
            FormFields.setFields(core, asUtf8IfValid(fields(core, context, ISO_8859_1)));
        } else if (encoding != null && !Charset.forName(encoding).equals(assumed)) {
            fields(core, context, Charset.forName(encoding));
        }
    }

    /** Jetty would answer 400 for a form above the limits too, and hide which limit that was. */
    static RuntimeException withStatus(RuntimeException thrown) {
        for (Throwable cause : ExceptionUtils.getThrowableList(thrown)) {
            if (cause instanceof HttpException http && http.getCode() == HttpStatus.PAYLOAD_TOO_LARGE_413) {
                return new HttpException.IllegalStateException(http.getCode(), http.getReason(), thrown);
            }
        }
        return thrown instanceof HttpException
                ? thrown
                : new HttpException.IllegalStateException(400, "Unable to parse form content", thrown);
    }

    private static Fields fields(Request core, AppContext context, Charset charset) {
        return FormFields.getFields(core, core, charset, context.getMaxFormKeys(), context.getMaxFormContentSize());
    }

    private static boolean isUtf8(@Nullable String query) {
        try {
            var unused = query == null ? "" : asUtf8(UrlEncoded.decodeString(query, 0, query.length(), ISO_8859_1));
            return true;
        } catch (CharacterCodingException | IllegalArgumentException e) {
            return false;
        }
    }

    private static Fields asUtf8IfValid(Fields latin1) {
        Fields utf8 = new Fields(true);
        try {
            for (Fields.Field field : latin1) {
                for (String value : field.getValues()) {
                    utf8.add(asUtf8(field.getName()), asUtf8(value));
                }
            }
            return utf8;
        } catch (CharacterCodingException e) {
            return latin1;
        }
    }

    private static String asUtf8(String latin1) throws CharacterCodingException {
        return UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(latin1.getBytes(ISO_8859_1)))
                .toString();
    }
}
