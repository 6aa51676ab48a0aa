package sample.greeting;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import sample.greeter.Greeter;

/** Shows isolation: this app bundles version 2 of a library, while old-greeting runs beside it with the other version. */
@WebServlet("/")
public class GreetingServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        String loader = Greeter.class.getClassLoader().getName();
        response.getWriter().println(new Greeter("Hi").greet("world"));
        response.getWriter().println(Greeter.class.getName() + " comes from " + loader);
    }
}
