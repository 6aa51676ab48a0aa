package sample.hello;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Shows a redeploy: each generation has a class loader of its own, and the answer names it. */
@WebServlet("/")
public class HelloServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        String greeting = getServletContext().getInitParameter("greeting");
        String loader = getClass().getClassLoader().getName();
        response.getWriter().println(greeting + " from " + loader);
    }
}
