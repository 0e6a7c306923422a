package dev.bobbin.web.rm.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.policy.QueueEdit;
import dev.bobbin.resourcemanager.policy.QueueEditor;
import dev.bobbin.resourcemanager.policy.QueueSource;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The routes behind {@code yarn schedulerconf}. */
record SchedulerConfRoutes(QueueEditor queues, Authenticator authenticator) {
    private static final String PATH = "/scheduler-conf";
    private static final String REMOVE = "remove-queue";
    private static final String ADD = "add-queue";
    private static final String UPDATE = "update-queue";
    private static final String GLOBAL = "global-updates";
    private static final List<String> FIELDS = List.of(REMOVE, ADD, UPDATE, GLOBAL);

    /** The command of Hadoop 3.5.0 sends the names of its own classes' properties, where earlier ones send the documented names. */
    private static final Map<String, String> OF_COMMAND = Map.of(
            "removeQueueInfo",
            REMOVE,
            "addQueueInfo",
            ADD,
            "updateQueueInfo",
            UPDATE,
            "globalParams",
            GLOBAL,
            "queue",
            "queue-name");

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
        QueueEditor.EditPreview preview = queues.preview(read(call.form()));
        return document(preview.queues(), preview.effect().warnings());
    }

    private Reply apply(HttpCall call) throws IOException {
        return done("Configuration change successfully applied.", queues.apply(read(call.form()), request(call)));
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

    private static QueueEdit read(Form body) {
        Form form = withOnly(FIELDS, body.at("sched-conf").isPresent() ? body.at("sched-conf") : body);
        QueueEdit edit = new QueueEdit(
                form.at(REMOVE).each().map(path -> path.text().strip()).toList(),
                form.at(ADD).each().map(SchedulerConfRoutes::queue).toList(),
                form.at(UPDATE).each().map(SchedulerConfRoutes::queue).toList(),
                values(form.at(GLOBAL)));
        if (edit.equals(new QueueEdit(List.of(), List.of(), List.of(), Map.of()))) {
            throw HttpError.badRequest("The body changes nothing. It needs one of " + FIELDS);
        }
        return edit;
    }

    private static QueueEdit.QueueProperties queue(Form written) {
        Form form = withOnly(List.of("queue-name", "params"), written);
        return new QueueEdit.QueueProperties(form.at("queue-name").text().strip(), values(form.at("params")));
    }

    /** Some of Hadoop's clients write a map as a list that holds it. */
    private static Map<String, String> values(Form form) {
        Map<String, String> values = new LinkedHashMap<>();
        form.each().forEach(part -> {
            if (!part.node().isObject() && !part.text().isBlank()) {
                throw HttpError.badRequest(
                        "The field " + part.path() + " must have entries, each with a key and a value");
            }
            part.map(value -> value.optional().orElse("")).forEach((key, value) -> values.put(key.strip(), value));
        });
        return values;
    }

    /** A misspelt field must not pass for a change that was made. Hadoop's command adds one for federations. */
    private static Form withOnly(List<String> known, Form form) {
        ObjectNode fields = Json.object();
        form.node().properties().forEach(field -> {
            String name = OF_COMMAND.getOrDefault(field.getKey(), field.getKey());
            if (!known.contains(name) && !name.equals("subClusterId")) {
                throw HttpError.badRequest("The field " + field.getKey() + " is none of " + known);
            }
            if (fields.replace(name, field.getValue()) != null) {
                throw HttpError.badRequest("The field " + name + " is there twice");
            }
        });
        return new Form(form.path(), fields);
    }
}
