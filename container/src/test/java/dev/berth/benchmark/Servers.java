package dev.berth.benchmark;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;

/** Several containers that run side by side and take turns, so that a slow spell of the machine falls on all of them. */
final class Servers implements Closeable, Iterable<Server> {
    private final List<Server> all = new ArrayList<>();

    /** Launches each with one small app, app0. */
    Servers(Contender.Setup setup, List<Contender> contenders) throws IOException, InterruptedException {
        try {
            for (Contender contender : contenders) {
                Server server = new Server(contender, setup);
                all.add(server);
                server.launch(1);
            }
        } catch (IOException | InterruptedException | AssertionError e) {
            close();
            throw e;
        }
    }

    @Override
    public Iterator<Server> iterator() {
        return all.iterator();
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(all.toArray(Server[]::new));
    }
}
