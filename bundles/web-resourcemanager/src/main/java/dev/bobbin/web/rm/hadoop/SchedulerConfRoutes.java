package dev.bobbin.web.rm.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.policy.QueueEditor;
import dev.bobbin.resourcemanager.policy.QueueSource;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.QueueEditForms;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** The routes behind {@code yarn schedulerconf}. */
record SchedulerConfRoutes(QueueEditor queues, Authenticator authenticator) {
    private static final String PATH = "/scheduler-conf";

    List<Route> routes() {
        // A name is taken for a change only where the site has asked for queues that Hadoop's command can change.
        Route.Access toChange =
                queues.source() == QueueSource.FILE ? Route.Access.ADMINISTRATOR : Route.Access.ADMINISTRATOR_BY_NAME;
        return List.of(
                Route.forAdministratorsByName("GET", PATH, call -> document(queues.current(), List.of())),
                Route.forAdministratorsByName("GET", PATH + "/version", call -> version()),
                new Route("GET", PATH + "/format", toChange, this::format),
                new Route("POST", PATH + "/validate", toChange, this::validate),
                new Route("PUT", PATH, toChange, this::apply));
    }

    private Reply version() {
        return new Reply.Document(
                "configversion", Json.object().put("versionID", queues.current().version()));
    }

    private Reply format(HttpCall call) {
        authenticator.checkAsChangeByName(call);
        return done("The queues are those of the file again.", queues.resetToFile(request(call)));
    }

    private Reply validate(HttpCall call) throws IOException {
        QueueEditor.EditPreview preview = queues.preview(QueueEditForms.read(call.form()));
        return document(preview.queues(), preview.effect().warnings());
    }

    private Reply apply(HttpCall call) throws IOException {
        return done(
                "Configuration change successfully applied.",
                queues.apply(QueueEditForms.read(call.form()), request(call)));
    }

    private static ChangeRequest request(HttpCall call) {
        return new ChangeRequest(call.caller().auditName(), call.text("reason").orElse(""));
    }

    private static Reply done(String outcome, List<String> warnings) {
        String text = outcome + warnings.stream().map("\nwarning: "::concat).collect(Collectors.joining());
        return new Reply.Text(out -> out.write(text.getBytes(UTF_8)));
    }

    private static Reply document(StoredQueues stored, List<String> warnings) {
        ObjectNode content = Json.object();
        ArrayNode properties = content.putArray("property");
        stored.properties()
                .forEach((name, value) ->
                        properties.addObject().put("name", name).put("value", value));
        warnings.forEach(warning -> content.withArrayProperty("warning").add(warning));
        return Reply.Document.bare("configuration", content);
    }
}
