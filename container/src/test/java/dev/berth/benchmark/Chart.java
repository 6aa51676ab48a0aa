package dev.berth.benchmark;

import dev.berth.benchmark.Results.Result;
import java.util.List;

/** The comparison as an SVG picture: a bar for each container and measure, each group on a scale of its own from zero. */
final class Chart {
    private static final int WIDTH = 420;
    private static final int HEIGHT = 130;
    private static final int LONGEST_BAR = 230;

    private Chart() {}

    static String svg(List<Result> results) {
        StringBuilder groups = new StringBuilder();
        for (int n = 0; n < results.size(); n++) {
            groups.append(group(results.get(n), 20 + n % 2 * WIDTH, 32 + n / 2 * HEIGHT));
        }
        int height = (results.size() + 1) / 2 * HEIGHT + 36;
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img"
                     font-family="system-ui, sans-serif" font-size="13" fill="#16222c">
                <title>Berth beside Tomcat and Jetty</title>
                <rect width="100%%" height="100%%" rx="8" fill="#fff"/>
                %3$s<text x="20" y="%4$s" fill="#586775">Shorter is better. Tomcat %5$s, Jetty %6$s, Java %7$s.</text>
                </svg>
                """.formatted(
                        2 * WIDTH + 20,
                        height,
                        groups,
                        height - 16,
                        Contender.TOMCAT_VERSION,
                        Contender.JETTY_VERSION,
                        Runtime.version().feature());
    }

    private static String group(Result result, int x, int y) {
        double most = result.readings().keySet().stream()
                .mapToDouble(result::median)
                .max()
                .orElseThrow();
        StringBuilder svg =
                new StringBuilder("<g transform=\"translate(%s %s)\">\n<text font-weight=\"600\">%s</text>\n"
                        .formatted(x, y, result.measure()));
        int top = 11;
        for (Contender contender : result.readings().keySet()) {
            long length = Math.max(1, Math.round(LONGEST_BAR * result.median(contender) / most));
            svg.append("""
                    <text y="%1$s">%2$s</text>
                    <rect x="100" y="%3$s" width="%4$s" height="17" rx="2" fill="%5$s"/>
                    <text x="%6$s" y="%1$s">%7$s</text>
                    """.formatted(
                            top + 13,
                            contender.title,
                            top,
                            length,
                            contender == Contender.BERTH ? "#0b6b8a" : "#bcc6cf",
                            length + 107,
                            result.text(contender)));
            top += 22;
        }
        return svg.append("</g>\n").toString();
    }
}
