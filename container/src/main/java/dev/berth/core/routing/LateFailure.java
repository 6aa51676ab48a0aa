package dev.berth.core.routing;

import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;

/**
 * Marks a request whose answer Berth could not let through after the app had given it. Jetty's response is committed by
 * then and keeps the app's status, so whatever logs or counts requests asks here.
 *
 * @param sentStatus the status that the client got
 * @param sentBytes the size of the body that was written for it
 */
public record LateFailure(int sentStatus, long sentBytes) {
    private static final String ATTRIBUTE = "dev.berth.late-failure";

    public void noteOn(Request request) {
        request.setAttribute(ATTRIBUTE, this);
    }

    public static boolean isNotedOn(Request request) {
        return request.getAttribute(ATTRIBUTE) != null;
    }

    /** The status that the client got, for any request. */
    public static int statusOf(Request request, Response response) {
        return request.getAttribute(ATTRIBUTE) instanceof LateFailure late ? late.sentStatus : response.getStatus();
    }

    /** The size of the body that was written for the client, for any request. */
    public static long bytesOf(Request request, Response response) {
        return request.getAttribute(ATTRIBUTE) instanceof LateFailure late
                ? late.sentBytes
                : Response.getContentBytesWritten(response);
    }
}
