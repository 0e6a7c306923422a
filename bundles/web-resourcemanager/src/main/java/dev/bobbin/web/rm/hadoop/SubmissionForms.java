package dev.bobbin.web.rm.hadoop;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpError;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** Reads the body of a submission. */
final class SubmissionForms {
    private SubmissionForms() {}

    static SubmissionForm read(Form form) {
        if (form.at("reservation-id").optional().filter(id -> !id.isEmpty()).isPresent()) {
            throw HttpError.badRequest("Bobbin does not support reservations; submit without one");
        }
        return new SubmissionForm(
                form.at("application-id").parsed(ApplicationId::parse),
                form.at("application-name").optional().orElse("N/A"),
                form.at("application-type").optional().orElse("YARN"),
                form.at("queue").optional().orElse("default"),
                form.at("priority").isPresent()
                        ? OptionalInt.of(form.at("priority").integer(0))
                        : OptionalInt.empty(),
                form.at("application-tags").at("tag").each().map(Form::text).toList(),
                form.at("unmanaged-AM").flag(false),
                size(form.at("resource")),
                form.at("app-node-label-expression").optional(),
                form.at("am-container-node-label-expression").optional(),
                form.at("max-app-attempts").integer(0),
                form.at("attempt-failures-validity-interval").number(-1),
                form.at("keep-containers-across-application-attempts").flag(false),
                form.at("cancel-tokens-when-complete").flag(true),
                form.at("log-aggregation-context").map(Form::text),
                master(form.at("am-container-spec")));
    }

    private static Map<String, String> size(Form resource) {
        Map<String, String> amounts = new HashMap<>();
        resource.at("resourceInformations")
                .at("resourceInformation")
                .each()
                .forEach(type -> amounts.put(
                        type.at("name").text(),
                        type.at("value").number(0) + type.at("units").optional().orElse("")));
        Map.of("memory", ResourceType.MEMORY, "vCores", ResourceType.VCORES).forEach((field, type) -> {
            if (resource.at(field).isPresent()) {
                amounts.put(type, Long.toString(resource.at(field).number(0)));
            }
        });
        return amounts;
    }

    private static SubmissionForm.Master master(Form spec) {
        return new SubmissionForm.Master(
                spec.at("commands").at("command").each().map(Form::text).toList(),
                spec.at("environment").map(Form::text),
                spec.at("local-resources").map(SubmissionForms::file),
                spec.at("service-data").map(Form::text),
                spec.at("credentials").at("tokens").map(Form::text),
                spec.at("credentials").at("secrets").map(Form::text),
                spec.at("application-acls").map(Form::text));
    }

    private static SubmissionForm.File file(Form file) {
        return new SubmissionForm.File(
                file.at("resource").text(),
                file.at("type").text(),
                file.at("visibility").text(),
                file.at("size").number(0),
                file.at("timestamp").number(0),
                file.at("pattern").optional().orElse(""));
    }
}
