package dev.berth.tool.dev.project;

/** The project cannot be served as it is now. */
public final class BuildFailure extends Exception {
    public final ErrorReport report;

    public BuildFailure(ErrorReport report) {
        super(report.title(), null, false, false);
        this.report = report;
    }

    public BuildFailure(String title, String advice) {
        this(ErrorReport.of(title, advice));
    }
}
