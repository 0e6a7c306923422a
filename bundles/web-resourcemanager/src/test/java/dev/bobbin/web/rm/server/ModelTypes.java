package dev.bobbin.web.rm.server;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Declares the schemas of an OpenAPI description as global types of TypeScript, under their own names. */
final class ModelTypes {
    private ModelTypes() {}

    static String of(JsonNode description) {
        return description.at("/components/schemas").properties().stream()
                .map(schema -> declare(schema.getKey(), schema.getValue()))
                .collect(joining("\n", "", "\n"));
    }

    private static String declare(String name, JsonNode schema) {
        int dot = name.lastIndexOf('.');
        String declaration = "type " + name.substring(dot + 1) + " = " + typeOf(schema) + ";";
        return dot < 0 ? declaration : "declare namespace " + name.substring(0, dot) + " { " + declaration + " }";
    }

    private static String typeOf(JsonNode schema) {
        if (schema.has("$ref")) {
            return schema.get("$ref").asText().replaceFirst(".*/", "");
        }
        if (schema.has("anyOf")) {
            return each(schema.get("anyOf")).map(ModelTypes::typeOf).collect(joining(" | "));
        }
        return each(schema.required("type"))
                .map(type -> typeOf(type.asText(), schema))
                .collect(joining(" | "));
    }

    private static String typeOf(String type, JsonNode schema) {
        return switch (type) {
            case "integer" -> "number";
            case "array" -> "Array<" + typeOf(schema.required("items")) + ">";
            case "object" ->
                schema.has("additionalProperties")
                        ? "Record<string, " + typeOf(schema.get("additionalProperties")) + ">"
                        : schema.path("properties").properties().stream()
                                .map(field -> field.getKey() + ": " + typeOf(field.getValue()))
                                .collect(joining("; ", "{", "}"));
            default -> type;
        };
    }

    private static Stream<JsonNode> each(JsonNode oneOrList) {
        return oneOrList.isArray() ? StreamSupport.stream(oneOrList.spliterator(), false) : Stream.of(oneOrList);
    }
}
