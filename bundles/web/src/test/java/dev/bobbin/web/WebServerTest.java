package dev.bobbin.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Router;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebServerTest {
    private final RouteRegistry registry = new RouteRegistry();
    private final List<String> closed = new ArrayList<>();
    private WebServer server;

    /** One route, under the provider's name and the context. */
    private abstract class Provider<C> implements RouteProvider<C> {
        private final Class<C> type;

        Provider(Class<C> type) {
            this.type = type;
        }

        @Override
        public Class<C> contextType() {
            return type;
        }

        @Override
        public void addRoutes(C context, RouteTable table) throws IOException {
            String path = "/" + getClass().getSimpleName() + "/" + context;
            table.add(Route.open(path, call -> new Reply.Value(true)));
            table.onClose(() -> closed.add(path));
        }
    }

    private final class Numbers extends Provider<Integer> {
        Numbers() {
            super(Integer.class);
        }
    }

    private final class Texts extends Provider<String> {
        Texts() {
            super(String.class);
        }
    }

    private final class Words extends Provider<String> {
        Words() {
            super(String.class);
        }

        @Override
        public void addRoutes(String context, RouteTable table) throws IOException {
            if (context.isEmpty()) {
                throw new IOException("No word");
            }
            super.addRoutes(context, table);
        }
    }

    @BeforeEach
    void bind(@TempDir Path conf) throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), Map.of(Endpoint.WEB.key(), "127.0.0.1:0"));
        List.of(new Words(), new Numbers(), new Texts()).forEach(registry::addProvider);
        server = new WebServer(registry, Configuration.load(conf), Endpoint.WEB);
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void aContextGetsTheRoutesForItsTypeFromTheProvidersThatAreThere() throws IOException {
        assertThat(serve("a")).containsExactly("/Texts/a", "/Words/a");
        assertThat(serve(1)).containsExactly("/Numbers/1");

        registry.removeProvider(new Texts());
        assertThat(serve("b")).containsExactly("/Words/b");
    }

    @Test
    void whatRoutesHoldIsClosedWhenTheyAreNoLongerServed() throws IOException {
        serve("a");
        assertThat(closed).isEmpty();

        serve(1);
        assertThat(closed).containsExactly("/Words/a", "/Texts/a");

        server.close();
        assertThat(closed).containsExactly("/Words/a", "/Texts/a", "/Numbers/1");
    }

    @Test
    void aProviderThatFailsLeavesTheEarlierRoutesAndNothingElse() throws IOException {
        serve(1);

        assertThatThrownBy(() -> serve("")).hasMessage("No word");
        assertThat(closed).containsExactly("/Texts/");
    }

    /** The paths that are then served. */
    private List<String> serve(Object context) throws IOException {
        List<String> paths = new ArrayList<>();
        server.serve(context, routes -> {
            routes.forEach(route -> paths.add(route.path()));
            return new Router(routes, null, Optional.empty(), Router.StatusMapper.NONE);
        });
        return paths;
    }
}
