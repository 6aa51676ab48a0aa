package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.core.verdict.LoaderNode;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "loaders", description = "Show the tree of class loaders, retained ones included.")
final class LoadersCommand extends ApiCommand<LoaderNode> {
    @Override
    ApiResponse<LoaderNode> request(ApiClient api) throws Refusal {
        return api.get(LoaderNode.class, "loaders");
    }

    @Override
    void show(LoaderNode bootstrap, Terminal out) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("LOADER", "STATE", "CLASSES", "CLASS PATH"));
        addRows(bootstrap, "", "", rows);
        out.table(rows);
    }

    private static void addRows(LoaderNode loader, String branch, String indent, List<List<String>> rows) {
        List<String> path = loader.classPath();
        List<LoaderNode> children = loader.children();
        String first = path.isEmpty() ? "" : path.get(0);
        rows.add(List.of(branch + loader.name(), loader.state(), String.valueOf(loader.classes()), first));
        path.stream()
                .skip(1)
                .forEach(entry -> rows.add(List.of(indent + (children.isEmpty() ? "" : "|"), "", "", entry)));
        for (int i = 0; i < children.size(); i++) {
            boolean last = i == children.size() - 1;
            addRows(children.get(i), indent + (last ? "`- " : "|- "), indent + (last ? "   " : "|  "), rows);
        }
    }
}
