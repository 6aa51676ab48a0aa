package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.tool.admin.Reports.Link;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import picocli.CommandLine.Command;

@Command(name = "console", description = "Print a short-lived, single-use link to the page.")
final class ConsoleCommand extends ApiCommand<Link> {
    @Override
    ApiResponse<Link> request(ApiClient api) throws Refusal {
        ApiResponse<Link> response = api.post(Link.class, "console");
        if (!server.remote()) {
            return response;
        }
        // Behind a proxy or a tunnel, the server does not know the address at which it was reached.
        String url = response.report().url();
        Link link = new Link(
                api.address() + url.substring(url.indexOf("/page/")),
                response.report().seconds());
        return new ApiResponse<>(ApiClient.GSON.toJson(link) + "\n", link);
    }

    @Override
    void show(Link link, Terminal out) {
        out.line(link.url());
        System.err.println("Open it within " + link.seconds() + " s. It works once.");
    }
}
