package app;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

@WebServlet({"/upload", "/cart", "/private/who", "/private/order"})
public class Shop extends HttpServlet {
    static class Cart implements Serializable {
        private static final long serialVersionUID = 1;
        final List<String> items = new ArrayList<>();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        PrintWriter out = response.getWriter();
        switch (request.getServletPath()) {
            case "/upload" -> upload(request);
            case "/cart" -> out.print(addToCart(request.getSession(), request.getParameter("add")));
            case "/private/who" -> out.print(request.getRemoteUser() + " " + request.isUserInRole("staff"));
            default -> out.print(request.getMethod() + " " + Arrays.toString(request.getParameterValues("item")));
        }
    }

    private void upload(HttpServletRequest request) throws IOException {
        Path folder = Files.createDirectories(Path.of(getServletContext().getRealPath("/"), "uploads"));
        Files.writeString(folder.resolve(request.getParameter("name")), request.getParameter("text"));
    }

    private static List<String> addToCart(HttpSession session, String item) {
        Cart cart = session.getAttribute("cart") instanceof Cart known ? known : new Cart();
        cart.items.add(item);
        session.setAttribute("cart", cart);
        return cart.items;
    }
}
