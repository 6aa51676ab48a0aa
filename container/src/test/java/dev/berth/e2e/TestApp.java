package dev.berth.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** An app or a library, built from a few lines of source and kept off the test's own class path. */
public final class TestApp {
    private static final String CLASSES = "WEB-INF/classes/";

    private final Map<String, byte[]> files = new LinkedHashMap<>();
    private final List<String> sources = new ArrayList<>();
    private final List<Path> classPath = new ArrayList<>();

    /** An app that answers its version at /version. */
    public static TestApp version(String version) {
        return new TestApp().servlet("Version", "/version", "out.print(\"" + version + "\");");
    }

    /** Adds one source file. {@link Javac} names the packages that it need not import. */
    public TestApp source(String source) {
        sources.add(source);
        return this;
    }

    /** Adds the servlet app.NAME, whose statements see request, response and out. */
    public TestApp servlet(String name, String pattern, String statements) {
        return source("""
                package app;
                @WebServlet(urlPatterns = "%s", asyncSupported = true)
                public class %s extends HttpServlet {
                    protected void service(HttpServletRequest request, HttpServletResponse response)
                            throws IOException, ServletException {
                        try {
                            run(request, response, response.getWriter());
                        } catch (Exception e) {
                            throw new ServletException(e);
                        }
                    }
                    void run(HttpServletRequest request, HttpServletResponse response, PrintWriter out)
                            throws Exception {
                        %s
                    }
                }""".formatted(pattern, name, statements));
    }

    /** Adds the listener app.OnStart, whose statements see context. */
    public TestApp onStart(String statements) {
        return listener("OnStart", "contextInitialized", statements);
    }

    /** Adds the listener app.OnStop, whose statements see context. */
    public TestApp onStop(String statements) {
        return listener("OnStop", "contextDestroyed", statements);
    }

    public TestApp file(String path, String text) {
        return file(path, text.getBytes(UTF_8));
    }

    public TestApp file(String path, byte[] content) {
        files.put(path, content);
        return this;
    }

    public TestApp webXml(String body) {
        return file(
                "WEB-INF/web.xml",
                "<web-app xmlns=\"https://jakarta.ee/xml/ns/jakartaee\" version=\"6.1\">\n" + body + "\n</web-app>");
    }

    /** Bundles a library in WEB-INF/lib. */
    public TestApp lib(String fileName, TestApp library) {
        return against(library).file("WEB-INF/lib/" + fileName, library.jar());
    }

    /** Bundles published jars in WEB-INF/lib. */
    public TestApp libs(List<Path> jars) throws IOException {
        for (Path jar : jars) {
            file("WEB-INF/lib/" + jar.getFileName(), Files.readAllBytes(jar));
        }
        return against(jars);
    }

    /** Compiles against a library without bundling it. */
    public TestApp against(TestApp library) {
        try {
            File jar = File.createTempFile("library", ".jar");
            jar.deleteOnExit();
            return against(List.of(Files.write(jar.toPath(), library.jar())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TestApp against(List<Path> jars) {
        classPath.addAll(jars);
        return this;
    }

    /** The compiled classes, by paths such as app/Version.class. */
    public Map<String, byte[]> classes() {
        return Javac.compile(sources, classPath);
    }

    /** Every file of the app, by its path. */
    public Map<String, byte[]> files() {
        return with(CLASSES);
    }

    /** The app as a WAR. */
    public byte[] zip() {
        return zip(files());
    }

    /** The classes and files as a library. */
    public byte[] jar() {
        return zip(with(""));
    }

    public Path writeTo(Path directory) throws IOException {
        for (Map.Entry<String, byte[]> file : files().entrySet()) {
            Path target = directory.resolve(file.getKey());
            Files.createDirectories(target.getParent());
            Files.write(target, file.getValue());
        }
        return directory;
    }

    public static byte[] zip(Map<String, byte[]> entries) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setLevel(1);
            for (Map.Entry<String, byte[]> each : entries.entrySet()) {
                ZipEntry entry = new ZipEntry(each.getKey());
                entry.setTime(1_700_000_000_000L); // Equal content gives equal bytes.
                zip.putNextEntry(entry);
                zip.write(each.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private Map<String, byte[]> with(String classesFolder) {
        Map<String, byte[]> all = new TreeMap<>();
        classes().forEach((name, bytes) -> all.put(classesFolder + name, bytes));
        all.putAll(files);
        return all;
    }

    private TestApp listener(String name, String method, String statements) {
        return source("""
                package app;
                @WebListener
                public class %s implements ServletContextListener {
                    public void %s(ServletContextEvent event) {
                        try {
                            run(event.getServletContext());
                        } catch (RuntimeException e) {
                            throw e;
                        } catch (Exception e) {
                            throw new RuntimeException(e);
                        }
                    }
                    void run(ServletContext context) throws Exception {
                        %s
                    }
                }""".formatted(name, method, statements));
    }
}
