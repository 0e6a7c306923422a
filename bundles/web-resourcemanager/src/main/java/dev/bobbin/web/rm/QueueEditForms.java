package dev.bobbin.web.rm;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.resourcemanager.policy.QueueEdit;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads an edit of queues, as Hadoop's clients write it. */
public final class QueueEditForms {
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

    private QueueEditForms() {}

    public static QueueEdit read(Form body) {
        Form form = withOnly(FIELDS, body.at("sched-conf").isPresent() ? body.at("sched-conf") : body);
        QueueEdit edit = new QueueEdit(
                form.at(REMOVE).each().map(path -> path.text().strip()).toList(),
                form.at(ADD).each().map(QueueEditForms::queue).toList(),
                form.at(UPDATE).each().map(QueueEditForms::queue).toList(),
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
