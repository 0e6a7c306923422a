package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenApiTest {
    private static JsonNode document;
    private static JsonNode routes;

    @BeforeAll
    static void fetch(@TempDir Path conf) throws Exception {
        try (ServedManager manager = new ServedManager(conf, TestCluster.in(conf), new FakeHadoop(), Map.of())) {
            document = manager.http.json("/api/v1/openapi.json");
            routes = manager.http.json("/routes");
        }
    }

    @Test
    void everyRouteOfOursIsDescribed() {
        assertThat(routes.valueStream()
                        .filter(route -> route.get("path").asText().startsWith("/api/v1/")))
                .isNotEmpty()
                .allSatisfy(route -> assertThat(document.get("paths")
                                .path(route.get("path").asText().substring("/api/v1".length()))
                                .path(route.get("method").asText().toLowerCase(Locale.ROOT))
                                .has("summary"))
                        .isTrue());
    }

    @Test
    void everyReferenceLeadsToASchema() {
        assertThat(document.findValuesAsText("$ref"))
                .isNotEmpty()
                .allMatch(reference -> document.at(reference.substring(1)).has("properties"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TokenInfo          | expiresAt | {"type":"integer"}
            NodeInfo           | capacity  | {"type":"object","additionalProperties":{"type":"integer"}}
            DevicesInfo        | devices   | {"type":"array","items":{"$ref":"#/components/schemas/DevicesInfo.Device"}}
            DevicesInfo.Device | withheld  | {"type":["string","null"]}
            """)
    void theSchemasFollowTheRecords(String record, String field, String schema) {
        assertThat(document.at("/components/schemas/" + record + "/properties/" + field))
                .hasToString(schema);
    }
}
