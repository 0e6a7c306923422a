package dev.bobbin.timeline;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How a server spells the fields of an entity. */
enum Dialect {
    /** As Hadoop's manual has them. */
    DOCUMENTED(new ObjectMapper().setPropertyNamingStrategy(new DocumentedNames())),

    /** Hadoop 3.5.0 refuses those, and reads the names of its Java properties. */
    PROPERTIES(new ObjectMapper());

    @SuppressWarnings("ImmutableEnumChecker") // It is never configured again.
    private final ObjectMapper json;

    private static final class DocumentedNames extends PropertyNamingStrategies.NamingBase {
        private static final long serialVersionUID = 1;

        @Override
        public String translate(String name) {
            return name.equals("entityId") ? "entity" : name.toLowerCase(Locale.ROOT);
        }
    }

    Dialect(ObjectMapper json) {
        this.json = json;
    }

    byte[] write(List<Entity> entities) throws IOException {
        return json.writeValueAsBytes(Map.of("entities", entities));
    }

    Dialect other() {
        return this == DOCUMENTED ? PROPERTIES : DOCUMENTED;
    }
}
