package dev.berth.tool.dev;

import dev.berth.tool.dev.project.ErrorReport;
import dev.berth.tool.dev.project.ErrorReport.Excerpt;
import java.util.Locale;
import org.eclipse.jetty.util.StringUtil;

/** An {@link ErrorReport} as a page. */
final class ErrorPage {
    private static final String PAGE = """
            <!doctype html>
            <html lang="en" id="berth-error">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width">
            <title>%1$s</title>
            <style>
            :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
            body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
            h1 { font-size: 1.25rem; border-left: 4px solid #d33; padding-left: .75rem }
            h2 { font: 600 .9rem ui-monospace, monospace; margin: 2rem 0 0 }
            p { white-space: pre-wrap }
            pre { background: #8882; padding: .75rem; border-radius: 6px; overflow-x: auto; font-size: .85rem; tab-size: 4 }
            mark { background: #d334; color: inherit }
            footer { opacity: .7; margin-top: 2rem }
            </style>
            <h1>%1$s</h1>
            %2$s
            <footer>berth dev reloads this page when you save.</footer>
            """;

    private ErrorPage() {}

    static String of(ErrorReport report) {
        StringBuilder body = new StringBuilder(element("p", report.advice()));
        for (Excerpt excerpt : report.excerpts()) {
            body.append(element("h2", excerpt.place()))
                    .append(element("p", excerpt.message().equals(report.title()) ? "" : excerpt.message()))
                    .append("<pre>");
            int number = excerpt.firstLine();
            for (String line : excerpt.lines()) {
                String numbered = String.format(Locale.ROOT, "%5d  %s", number, line);
                body.append(element(number++ == excerpt.line() ? "mark" : "span", numbered))
                        .append('\n');
            }
            body.append("</pre>");
        }
        body.append(element("pre", report.details()));
        return PAGE.formatted(StringUtil.sanitizeXmlString(report.title()), body);
    }

    private static String element(String name, String text) {
        return text.isBlank() ? "" : "<" + name + ">" + StringUtil.sanitizeXmlString(text) + "</" + name + ">";
    }
}
