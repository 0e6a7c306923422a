package dev.bobbin.web.rm.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Route;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes our own routes in OpenAPI 3.1. The schemas come from the records that the routes answer with. */
final class OpenApi {
    private static final String PREFIX = "/api/v1";

    private final ObjectNode document = Json.object().put("openapi", "3.1.0");
    private final SchemaBuilder schemas = RecordSchemas.builder();

    private OpenApi() {}

    /** Throws if a route under {@code /api/v1} has no description. */
    static JsonNode of(List<Route> routes) {
        OpenApi api = new OpenApi();
        api.document
                .putObject("info")
                .put("title", "Bobbin's ResourceManager")
                .put("version", "1")
                .put("description", "Times are epoch milliseconds, and zero for what has not happened.");
        api.document.putArray("servers").addObject().put("url", PREFIX);
        ObjectNode schemes = api.document.withObject("/components/securitySchemes");
        schemes.putObject("token").put("type", "http").put("scheme", "bearer");
        schemes.putObject("kerberos").put("type", "http").put("scheme", "negotiate");
        routes.stream().filter(route -> route.path().startsWith(PREFIX)).forEach(api::add);
        api.document.withObject("/components").set("schemas", api.schemas.collectDefinitions("components/schemas"));
        return api.document;
    }

    private void add(Route route) {
        Operation operation = Operation.ALL.stream()
                .filter(each -> each.method().equals(route.method()) && (PREFIX + each.path()).equals(route.path()))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException(route.method() + " " + route.path() + " has no description"));
        ObjectNode entry = document.withObjectProperty("paths")
                .withObjectProperty(operation.path())
                .putObject(route.method().toLowerCase(Locale.ROOT))
                .put(
                        "summary",
                        operation.summary()
                                + (route.access() == Route.Access.ADMINISTRATOR ? ". For administrators" : ""));
        Pattern.compile("\\{(\\w+)}")
                .matcher(operation.path())
                .results()
                .forEach(variable -> parameter(entry, variable.group(1), "path").put("required", true));
        entry.put(
                "operationId",
                (route.method().toLowerCase(Locale.ROOT) + operation.path())
                        .replaceAll("\\W+", "_")
                        .replaceFirst("_$", ""));
        operation.parameters().forEach(name -> query(entry, name));
        operation
                .body()
                .ifPresent(field -> body(
                        entry.putObject("requestBody").put("required", true).putObject("content"), field));
        if (route.changes()) {
            Stream.of("token", "kerberos")
                    .forEach(scheme ->
                            entry.withArrayProperty("security").addObject().putArray(scheme));
        }
        ObjectNode responses = entry.putObject("responses");
        boolean isText = operation.reply() == byte[].class;
        responses
                .putObject("200")
                .put("description", "Done")
                .putObject("content")
                .putObject(isText ? "text/plain" : "application/json")
                .set("schema", schemas.createSchemaReference(isText ? String.class : operation.reply()));
        responses.putObject("default").put("description", "Refused, with the cause in RemoteException.message");
    }

    private static ObjectNode parameter(ObjectNode operation, String name, String place) {
        return operation
                .withArrayProperty("parameters")
                .addObject()
                .put("name", name)
                .put("in", place)
                .set("schema", typed("string"));
    }

    private static void query(ObjectNode operation, String marked) {
        ObjectNode parameter =
                parameter(operation, marked.replaceFirst("[!#*]$", ""), "query").put("required", marked.endsWith("!"));
        if (marked.endsWith("#")) {
            parameter.set("schema", typed("integer"));
        } else if (marked.endsWith("*")) {
            parameter.set("schema", typed("array").set("items", typed("string")));
        }
    }

    private static void body(ObjectNode content, String field) {
        if (field.equals("jar")) {
            content.putObject("application/octet-stream");
        } else if (field.equals("object")) {
            content.putObject("application/json").set("schema", typed("object"));
        } else {
            ObjectNode schema =
                    content.putObject("application/json").putObject("schema").put("type", "object");
            schema.putObject("properties").set(field, typed("string"));
            schema.putArray("required").add(field);
        }
    }

    private static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }
}
