package dev.berth.core.engine;

import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.ClassVersion;
import dev.berth.core.loading.ExitError;
import dev.berth.core.loading.Origin;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXParseException;

/** Turns what a start threw into its cause and what to do about it. */
final class StartDiagnosis {
    private static final Pattern TOO_NEW = Pattern.compile("^(\\S+) has been compiled .*?class file version (\\d+)");
    private static final Pattern CLASS_NAME = Pattern.compile("[\\p{javaJavaIdentifierPart}./]+");
    private static final int LONGEST_MESSAGE = 600;
    private static final List<Class<?>> SLIPS = List.of(
            NullPointerException.class,
            ClassCastException.class,
            IndexOutOfBoundsException.class,
            ArithmeticException.class,
            NumberFormatException.class,
            ReflectiveOperationException.class,
            StackOverflowError.class,
            ExitError.class);

    /** From what was thrown down to its root cause. */
    private final List<Throwable> chain;

    private final AppLoader loader;

    StartDiagnosis(Throwable thrown, AppLoader loader) {
        this.loader = loader;
        this.chain = ExceptionUtils.getThrowableList(thrown);
    }

    Problem problem() {
        for (Throwable thrown : chain) {
            Problem known = known(thrown);
            if (known != null) {
                return known;
            }
        }
        Throwable root = chain.get(chain.size() - 1);
        StackTraceElement frame = appFrame(root);
        String where = frame == null
                ? ""
                : " in " + frame.getClassName() + "." + frame.getMethodName() + " (" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")";
        if (root instanceof ExitError) {
            return new Problem("Its start failed" + where + ": " + root.getMessage() + ".", ExitError.ADVICE);
        }
        return new Problem(
                "Its start failed" + where + ": " + outerMessage(root) + sentence(root.toString()),
                "Mend that, and drop it again.");
    }

    /** Only the app's own code can meet another generation, and a slip of the programmer's fails alone as well. */
    boolean mayComeFromOverlap() {
        Throwable root = chain.get(chain.size() - 1);
        return chain.stream().allMatch(thrown -> known(thrown) == null)
                && chain.stream().anyMatch(thrown -> appFrame(thrown) != null)
                && SLIPS.stream().noneMatch(slip -> slip.isInstance(root));
    }

    private @Nullable Problem known(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        Matcher tooNew = TOO_NEW.matcher(message);
        if (thrown instanceof Refusal refusal) {
            return refusal.problem();
        }
        if (thrown instanceof UnsupportedClassVersionError && tooNew.find()) {
            return tooNew(tooNew.group(1).replace('/', '.'), new ClassVersion(Integer.parseInt(tooNew.group(2))));
        }
        if ((thrown instanceof ClassNotFoundException || thrown instanceof NoClassDefFoundError)
                && CLASS_NAME.matcher(message).matches()) {
            return missing(message.replace('/', '.'), thrown);
        }
        if (thrown instanceof LinkageError && !(thrown instanceof ExceptionInInitializerError) && isLoading(thrown)) {
            return new Problem(
                    subject(thrown) + " cannot be loaded: " + sentence(thrown.toString()),
                    "Build the app again from clean, against the libraries that it bundles.");
        }
        if (thrown instanceof SAXParseException xml && xml.getSystemId() != null) {
            String file = xml.getSystemId().replaceFirst("^.*/(?=WEB-INF/)", "");
            return new Problem(
                    file + ", line " + xml.getLineNumber() + ", is malformed XML: " + sentence(message),
                    "Mend the file.");
        }
        return null;
    }

    private Problem tooNew(String name, ClassVersion version) {
        Origin.Copy copy = Origin.of(loader, name).winner();
        return version.tooNew(name, copy == null ? "" : copy.source());
    }

    private Problem missing(String name, Throwable thrown) {
        String subject = subject(thrown);
        String what =
                subject.endsWith(" " + name) ? subject + " is" : subject + " needs the class " + name + ", which is";
        String action = name.startsWith("org.apache.catalina.") || name.startsWith("org.eclipse.jetty.")
                ? "That class is part of another container: remove its use, or see docs/moving.md."
                : "Add the class or its jar to the app, or the jar to lib/.";
        return new Problem(what + " missing: it is not in WEB-INF/classes, WEB-INF/lib or lib/.", action);
    }

    private boolean isLoading(Throwable thrown) {
        int place = chain.indexOf(thrown);
        return place > 0 && chain.get(place - 1) instanceof ClassNotLoadable;
    }

    /** What needed the class that could not be loaded. */
    private String subject(Throwable thrown) {
        if (isLoading(thrown)) {
            return String.valueOf(chain.get(chain.indexOf(thrown) - 1).getMessage());
        }
        StackTraceElement frame = appFrame(thrown);
        return frame == null ? "The app" : frame.getClassName();
    }

    private @Nullable StackTraceElement appFrame(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (loader.getName().equals(frame.getClassLoaderName())) {
                return frame;
            }
        }
        return null;
    }

    /** The app's own account of the failure, where that says more than its root cause does. */
    private String outerMessage(Throwable root) {
        for (Throwable thrown : chain.subList(0, chain.size() - 1)) {
            String message = thrown.getMessage();
            boolean repeats =
                    message == null || message.contains(root.getClass().getName());
            if (message != null && !repeats && appFrame(thrown) != null) {
                return cut(message).replaceFirst("\\.$", "") + "; caused by ";
            }
        }
        return "";
    }

    private static String cut(String text) {
        String line = text.strip().replaceAll("\\s+", " ");
        return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "..." : line;
    }

    private static String sentence(String text) {
        String line = cut(text);
        return line.endsWith(".") ? line : line + ".";
    }
}
