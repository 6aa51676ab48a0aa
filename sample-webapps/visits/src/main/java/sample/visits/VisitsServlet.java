package sample.visits;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import sample.counter.Counter;

/** Shows a shared library: a redeploy resets the app's own count, while the count in lib/ goes on. */
@WebServlet("/")
public class VisitsServlet extends HttpServlet {
    private static final AtomicLong COUNT = new AtomicLong();

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        response.getWriter().println(line(COUNT.incrementAndGet(), VisitsServlet.class));
        response.getWriter().println(line(Counter.next(), Counter.class));
    }

    private static String line(long count, Class<?> keeper) {
        return "Visit " + count + ", as counted in " + keeper.getClassLoader().getName();
    }
}
