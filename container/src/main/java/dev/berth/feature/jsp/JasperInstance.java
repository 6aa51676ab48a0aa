package dev.berth.feature.jsp;

import jakarta.servlet.Servlet;
import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.jasper.JasperException;
import org.apache.jasper.compiler.JspUtil;
import org.apache.jasper.servlet.JspServlet;
import org.eclipse.jetty.util.IO;
import org.jspecify.annotations.Nullable;

/**
 * One Jasper servlet and its folder of compiled pages, used until the next edit. It is destroyed once it has been
 * replaced and its last request has ended.
 */
final class JasperInstance implements ServletConfig {
    final Servlet jasper = new JspServlet();
    final int editCount;
    /** The pages whose classes are known to be in its folder. */
    final Set<String> compiled = ConcurrentHashMap.newKeySet();

    private final Map<String, ServletException> compileErrors = new ConcurrentHashMap<>();
    private final AtomicInteger referenceCount = new AtomicInteger(1);
    private final Path folder;
    private final ServletConfig servletConfig;

    JasperInstance(int editCount, Path folder, ServletConfig servletConfig) {
        this.editCount = editCount;
        this.folder = folder;
        this.servletConfig = servletConfig;
    }

    /** This compiles the servlet's {@code jsp-file}, if it has one. */
    void init() throws ServletException {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new ServletException(e);
        }
        jasper.init(this);
    }

    /** Compiles and initialises a page as Jasper does a {@code jsp-file}. Its public way would need a request. */
    void precompile(String page) throws ServletException {
        try {
            Method method = JspServlet.class.getDeclaredMethod(
                    "serviceJspFile", HttpServletRequest.class, HttpServletResponse.class, String.class, boolean.class);
            method.setAccessible(true);
            method.invoke(jasper, null, null, page, true);
        } catch (ReflectiveOperationException e) {
            throw new ServletException(e instanceof InvocationTargetException ? e.getCause() : e);
        }
    }

    /** For some seconds after a compile error, Jasper says only that it cannot find the page's class. */
    ServletException withCompileError(String page, ServletException thrown) {
        if (compiled.contains(page) || hasClassOf(page)) {
            return thrown;
        }
        if (ExceptionUtils.getRootCause(thrown) instanceof ClassNotFoundException) {
            return compileErrors.getOrDefault(page, thrown);
        }
        if (thrown instanceof JasperException) {
            compileErrors.put(page, thrown);
        }
        return thrown;
    }

    boolean hasClassOf(String page) {
        String path = JspUtil.makeJavaPackage("org/apache/jsp" + page).replace('.', '/');
        return new File(folder.toFile(), path + ".class").exists();
    }

    /** Fails once it has been destroyed. */
    boolean tryAcquire() {
        return referenceCount.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
    }

    void release() {
        if (referenceCount.decrementAndGet() == 0) {
            jasper.destroy();
            IO.delete(folder);
        }
    }

    @Override
    public @Nullable String getInitParameter(String name) {
        return name.equals("scratchdir") ? folder.toString() : servletConfig.getInitParameter(name);
    }

    @Override
    public Enumeration<String> getInitParameterNames() {
        return servletConfig.getInitParameterNames();
    }

    @Override
    public String getServletName() {
        return servletConfig.getServletName();
    }

    @Override
    public ServletContext getServletContext() {
        return servletConfig.getServletContext();
    }
}
