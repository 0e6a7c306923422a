package dev.bobbin.web.rm.openapi;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.bobbin.web.http.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets up the generator of JSON schemas: each record is a definition, under a name such as {@code DevicesInfo.Device}. */
final class RecordSchemas {
    private RecordSchemas() {}

    static SchemaBuilder builder() {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
                        SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(Option.DEFINITIONS_FOR_ALL_OBJECTS, Option.INLINE_NULLABLE_SCHEMAS);
        config.forFields()
                .withNullableCheck(
                        field -> field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class));
        config.forTypesInGeneral()
                .withPropertySorter((unusedFirst, unusedSecond) -> 0) // As declared.
                .withDefinitionNamingStrategy((key, context) -> key.getType()
                        .getErasedType()
                        .getName()
                        .replaceFirst(".*\\.", "")
                        .replace('$', '.'))
                .withCustomDefinitionProvider(RecordSchemas::inlineMap);
        return new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    }

    private static @Nullable CustomDefinition inlineMap(ResolvedType type, SchemaGenerationContext context) {
        if (!type.isInstanceOf(Map.class)) {
            return null;
        }
        ObjectNode schema = Json.object().put("type", "object");
        type.typeParametersFor(Map.class).stream()
                .skip(1)
                .forEach(value -> schema.set("additionalProperties", context.createDefinitionReference(value)));
        return new CustomDefinition(schema, true);
    }
}
