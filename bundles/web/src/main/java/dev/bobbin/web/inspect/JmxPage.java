package dev.bobbin.web.inspect;

import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The route {@code /jmx}: MBeans as JSON. It takes {@code qry=PATTERN}, or {@code get=PATTERN::ATTRIBUTE}. */
record JmxPage(DaemonBeans beans, Secrets secrets, Authenticator authenticator) {
    private static final Logger LOG = LoggerFactory.getLogger(JmxPage.class);

    /** Sites put secrets there under any name, so these are for administrators who prove theirs. */
    private static final Set<String> OPTIONS_OF_JVM = Set.of("InputArguments", "SystemProperties");

    Reply answer(HttpCall call) {
        Optional<List<String>> get = call.text("get").map(text -> List.of(text.split("::", -1)));
        if (get.filter(parts -> parts.size() != 2).isPresent()) {
            throw HttpError.badRequest("get must be of the form BEAN::ATTRIBUTE");
        }
        Optional<String> attribute = get.map(parts -> parts.get(1));
        ObjectName pattern = pattern(
                get.map(parts -> parts.get(0)).or(() -> call.text("qry")).orElse("*:*"));
        List<Map<String, Object>> found = new ArrayList<>();
        Set<String> withheld = authenticator.isAdministrator(call.caller()) ? Set.of() : OPTIONS_OF_JVM;
        beans.find(pattern)
                .forEach((name, server) ->
                        describe(server, name, attribute, withheld).ifPresent(found::add));
        return new Reply.Value(Map.of("beans", found));
    }

    private static ObjectName pattern(String text) {
        try {
            return new ObjectName(text);
        } catch (MalformedObjectNameException e) {
            throw HttpError.badRequest("'" + text + "' is no pattern for MBeans' names: " + e.getMessage());
        }
    }

    private Optional<Map<String, Object>> describe(
            MBeanServer server, ObjectName name, Optional<String> only, Set<String> withheld) {
        try {
            MBeanInfo info = server.getMBeanInfo(name);
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("name", name.toString());
            fields.put("modelerType", info.getClassName());
            String[] wanted = Stream.of(info.getAttributes())
                    .filter(MBeanAttributeInfo::isReadable)
                    .map(MBeanAttributeInfo::getName)
                    .filter(attribute -> !withheld.contains(attribute))
                    .filter(attribute -> only.map(attribute::equals).orElse(true))
                    .toArray(String[]::new);
            if (only.isPresent() && wanted.length == 0) {
                fields.put("result", "ERROR");
                fields.put("message", "No attribute with name " + only.get() + " was found.");
            }
            // Our own figures hold no secret, and a mask could break the JSON within one.
            boolean isOwn = DaemonBeans.isFigures(server, name);
            // This leaves out what a bean does not support.
            server.getAttributes(name, wanted)
                    .asList()
                    .forEach(each -> fields.put(each.getName(), isOwn ? each.getValue() : plain(each.getValue())));
            return Optional.of(fields);
        } catch (JMException | JMRuntimeException e) {
            LOG.debug("{} has gone, or does not answer", name, e);
            return Optional.empty();
        }
    }

    /** The JVM's beans show its options and properties, so texts are masked. */
    private @Nullable Object plain(@Nullable Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return value;
        }
        if (value instanceof TabularData table) {
            return table.values().stream().map(this::plain).toList();
        }
        if (value instanceof CompositeData composite) {
            Map<String, Object> fields = new LinkedHashMap<>();
            composite.getCompositeType().keySet().forEach(key -> fields.put(key, plain(composite.get(key))));
            if (fields.get("key") instanceof String key && fields.get("value") instanceof String text) {
                fields.put("value", secrets.mask(key, text));
            }
            return fields;
        }
        return value.getClass().isArray()
                ? IntStream.range(0, Array.getLength(value))
                        .mapToObj(at -> plain(Array.get(value, at)))
                        .toList()
                : secrets.maskWithin(value.toString());
    }
}
