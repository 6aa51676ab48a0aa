package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/**
 * Reads a request's cookies. Jetty's parser lets an unclosed quote hide those that follow, such as the session's, and drops
 * one with an accent or with no value.
 */
final class Cookies {
    private static final String SEPARATORS = "()<>@,:\\\"/[]?{} \t";

    private Cookies() {}

    /** Jetty's session handler looks here first. */
    static void provide(Request request) {
        if (request.getHeaders().contains(HttpHeader.COOKIE)) {
            request.setAttribute(Request.COOKIE_ATTRIBUTE, of(request));
        }
    }

    static List<HttpCookie> of(Request request) {
        List<HttpCookie> cookies = new ArrayList<>();
        for (String header : request.getHeaders().getValuesList(HttpHeader.COOKIE)) {
            for (String pair : header.split(";", -1)) {
                int equals = pair.indexOf('=');
                String name = (equals < 0 ? pair : pair.substring(0, equals)).strip();
                String value = equals < 0 ? "" : pair.substring(equals + 1).strip();
                if (isName(name) && isValue(value)) {
                    cookies.add(HttpCookie.from(name, new String(value.getBytes(ISO_8859_1), UTF_8)));
                }
            }
        }
        return cookies;
    }

    private static boolean isName(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c < ' ' || c > '~' || SEPARATORS.indexOf(c) >= 0) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /** As RFC 6265 has it, with quotes as a part of the value. Browsers also send spaces and UTF-8. */
    private static boolean isValue(String value) {
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            boolean isInnerQuote = c == '"' && i > 0 && i < value.length() - 1;
            if (c < ' ' || c == 0x7f || c == ',' || c == '\\' || isInnerQuote) {
                return false;
            }
        }
        return true;
    }
}
