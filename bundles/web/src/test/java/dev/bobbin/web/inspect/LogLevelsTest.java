package dev.bobbin.web.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.web.RouteRegistry;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.http.Router;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogLevelsTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private WebServer server;

    /** Takes any token for the administrator's. */
    private record Site() implements Identities, Authenticator.Authority {
        @Override
        public User user(String name) {
            return User.named(name);
        }

        @Override
        public String daemonUser() {
            return "yarn";
        }

        @Override
        public Optional<Caller> bearerOf(String token, String claimed) {
            return Optional.of(new Caller(claimed, Caller.Proof.ADMINISTRATOR));
        }

        @Override
        public boolean isAdministrator(String user) {
            return user.equals(daemonUser());
        }

        @Override
        public String tokenHelp() {
            return "";
        }
    }

    @BeforeEach
    void serve(@TempDir Path conf) throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), Map.of(Endpoint.WEB.key(), "127.0.0.1:0"));
        Authenticator authenticator = new Authenticator(new Site(), new Site(), Settings.EMPTY);
        Route route = Route.forAdministratorsByName(
                "GET", "/logLevel", new LogLevels(authenticator, new AuditLog(conf))::answer);
        server = new WebServer(new RouteRegistry(), Configuration.load(conf), Endpoint.WEB);
        server.serve("", none -> new Router(List.of(route), authenticator, Optional.empty(), Router.StatusMapper.NONE));
    }

    @AfterEach
    void close() {
        server.close();
    }

    private HttpResponse<String> get(String query, String authorization) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + server.port() + "/logLevel?user.name=yarn&" + query);
        return HTTP.send(
                HttpRequest.newBuilder(uri)
                        .header("Authorization", authorization)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @ParameterizedTest
    @CsvSource({
        "dev.bobbin.example, TRACE, 200",
        "org.apache.hadoop.yarn.server.resourcemanager.Example, DEBUG, 200",
        "com.example.quiet, INFO, 200",
        "com.example.loud, DEBUG, 403",
        "dev.bobbinet, TRACE, 403"
    })
    void aNameMakesNoLibraryWriteItsRequests(String logger, String level, int byName) throws Exception {
        String change = "log=" + logger + "&level=" + level;
        String isSet = "Effective Level: " + level;

        assertThat(get(change, "").statusCode()).isEqualTo(byName);
        assertThat(get("log=" + logger, "").body().contains(isSet)).isEqualTo(byName == 200);
        assertThat(get(change, "Bearer any").body()).contains(isSet);
    }
}
