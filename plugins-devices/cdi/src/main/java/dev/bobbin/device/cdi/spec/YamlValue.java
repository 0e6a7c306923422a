package dev.bobbin.device.cdi.spec;

import dev.bobbin.api.settings.Spelling;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * A part of a document in YAML, or in JSON, which is a subset. Scalars stay text, so a device named {@code 010} keeps its name.
 * Whatever is wrong is an {@link IllegalArgumentException} that names the line.
 */
record YamlValue(String key, Node node) {
    private static final int MOST_ALIASES = 1000;

    static YamlValue parse(byte[] bytes) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setCodePointLimit(Integer.MAX_VALUE)
                .setMaxAliasesForCollections(MOST_ALIASES)
                .build();
        try {
            return new YamlValue(
                    "the file",
                    new Compose(settings)
                            .composeInputStream(new ByteArrayInputStream(bytes))
                            .orElseThrow(() -> new IllegalArgumentException("it is empty")));
        } catch (MarkedYamlEngineException e) {
            throw new IllegalArgumentException(lineOf(e.getProblemMark()) + e.getProblem(), e);
        } catch (YamlEngineException e) {
            throw new IllegalArgumentException(
                    e.getCause() instanceof CharacterCodingException ? "it is not UTF-8" : e.getMessage(), e);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("it has a malformed number or escape (" + e.getMessage() + ")", e);
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException("it is nested too deeply", e);
        }
    }

    private static String lineOf(Optional<Mark> mark) {
        return mark.map(place -> "line " + (place.getLine() + 1) + ": ").orElse("");
    }

    IllegalArgumentException fault(String what) {
        return new IllegalArgumentException(lineOf(node.getStartMark()) + key + " " + what);
    }

    /** Refuses keys other than these, since a misspelt edit would be left out. As in the reference implementation, case does not matter. */
    YamlValue withKeys(String... known) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (NodeTuple pair : pairs()) {
            String name = new YamlValue("a key", pair.getKeyNode()).text();
            if (Stream.of(known).noneMatch(name::equalsIgnoreCase)) {
                throw new YamlValue(name, pair.getKeyNode())
                        .fault("is no key of " + key + Spelling.hint(name, List.of(known)));
            }
            if (!seen.add(name)) {
                throw new YamlValue(name, pair.getKeyNode()).fault("is given twice");
            }
        }
        return this;
    }

    private List<NodeTuple> pairs() {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        throw fault("must have keys and values");
    }

    /** Empty if it is absent or null. */
    Optional<YamlValue> find(String name) {
        return pairs().stream()
                .filter(pair -> pair.getKeyNode() instanceof ScalarNode word
                        && word.getValue().equalsIgnoreCase(name))
                .map(NodeTuple::getValueNode)
                .filter(value -> !value.getTag().equals(Tag.NULL))
                .map(value -> new YamlValue(name, value))
                .findFirst();
    }

    YamlValue get(String name) {
        return find(name).orElseThrow(() -> fault("lacks " + name));
    }

    /** The entries of the list under that key, which may be absent. */
    List<YamlValue> each(String name) {
        return find(name).map(YamlValue::entries).orElse(List.of());
    }

    private List<YamlValue> entries() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(entry -> new YamlValue("an entry of " + key, entry))
                    .toList();
        }
        throw fault("must be a list");
    }

    String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw fault("must be a single value");
    }

    /** {@code form} continues "must be". */
    String text(String pattern, String form) {
        if (!text().matches(pattern)) {
            throw fault("must be " + form + ", not '" + text() + "'");
        }
        return text();
    }

    /** A leading zero is refused, because versions of YAML differ on whether it makes the number octal. */
    long number() {
        return Long.parseLong(text("0|[1-9]\\d{0,9}", "a whole number"));
    }

    Path path() {
        try {
            return Path.of(text("/\\P{Cntrl}*", "an absolute path")).normalize();
        } catch (InvalidPathException e) {
            throw fault("is a path that this machine's locale cannot encode");
        }
    }
}
