package sample.leaky;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Starts and releases the incurable leak, so that both verdicts can be watched. */
@WebServlet({"", "/stubborn", "/release"})
public class LeakyServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        response.getWriter().print(act(request.getServletPath()));
    }

    private static String act(String path) {
        return switch (path) {
            case "/stubborn" -> {
                Stubborn.start();
                yield """
                        The thread "leaky-stubborn" runs, and ignores interrupts.
                        Redeploy, and Berth reports this generation as retained:

                            touch deploy/leaky/WEB-INF/web.xml
                            ./berth leaks

                        Then request /leaky/release.
                        """;
            }
            case "/release" -> {
                Stubborn.release();
                yield "The stubborn threads end now. Their generations unload at a later collection.\n";
            }
            default -> """
                    The timer "leaky-sweeper" is at sweep %d, and this app never cancels it.
                    Redeploy, and Berth's log shows the cure:

                        touch deploy/leaky/WEB-INF/web.xml

                    For a leak that has no cure, request /leaky/stubborn.
                    """.formatted(Sweeper.SWEEPS.get());
        };
    }
}
