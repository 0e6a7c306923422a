package dev.bobbin.daemon.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Records as JSON. The names of their components are therefore part of {@link Store#FORMAT}. Resources are stored by the names
 * of their types, whose indexes may differ after a restart; a type that is no longer declared is dropped.
 * Every component must be there, except an {@link Optional}, so that is how a record gains one.
 */
public final class Codec {
    private final ObjectMapper mapper = new ObjectMapper()
            .registerModule(new Jdk8Module())
            .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .setAnnotationIntrospector(new RequiredUnlessOptional());

    private static final class RequiredUnlessOptional extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        @Override
        public Boolean hasRequiredMarker(AnnotatedMember member) {
            return member.getRawType() != Optional.class;
        }
    }

    public Codec(Supplier<ResourceTypes> types) {
        // Whatever was written must be readable.
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build());
        storing(Duration.class, String.class, Duration::toString, Duration::parse);
        storing(Path.class, String.class, Path::toString, Path::of);
        storing(
                Resources.class,
                Amounts.class,
                amounts -> Amounts.of(amounts, types.get()),
                amounts -> amounts.in(types.get()));
    }

    private static final class Amounts extends LinkedHashMap<String, Long> {
        private static final long serialVersionUID = 1;

        static Amounts of(Resources resources, ResourceTypes types) {
            Amounts amounts = new Amounts();
            amounts.putAll(types.named(resources));
            amounts.values().removeIf(amount -> amount == 0);
            return amounts;
        }

        Resources in(ResourceTypes types) {
            return Resources.of(types.all().stream()
                    .mapToLong(type -> getOrDefault(type.name(), 0L))
                    .toArray());
        }
    }

    /** Has a class that is no record stored as another. Call it before the first use. */
    public <T, S> Codec storing(Class<T> type, Class<S> form, Function<T, S> to, Function<S, T> from) {
        mapper.registerModule(new SimpleModule(type.getName())
                .addSerializer(type, new JsonSerializer<T>() {
                    @Override
                    public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                        provider.defaultSerializeValue(to.apply(value), out);
                    }
                })
                .addDeserializer(type, new JsonDeserializer<T>() {
                    @Override
                    public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                        return from.apply(context.readValue(in, form));
                    }
                }));
        return this;
    }

    public byte[] encode(Object value) throws IOException {
        return mapper.writeValueAsBytes(value);
    }

    public <T> T decode(byte[] json, Class<T> type) throws IOException {
        return mapper.readValue(json, type);
    }
}
