package dev.bobbin.config;

import dev.bobbin.api.settings.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A row of the {@link PropertyTable}.
 *
 * @param name in which a part that is in capitals, or is {@code *}, stands for any text
 * @param terms for an honoured property, how it is read; for others, the values that ask for nothing that Bobbin lacks
 * @param note why it is needless, or what happens without it
 */
public record KnownProperty(String name, Treatment treatment, List<String> terms, String note) {
    /** What Bobbin does with a property. */
    public enum Treatment {
        HONOURED,
        /** It has no meaning here. */
        NEEDLESS,
        WARNED,
        /** To ignore it would grant more than the site intends. */
        REFUSED;

        /** As the table and {@code bobbin check} write it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static KnownProperty parse(String row) {
        List<String> cells =
                Stream.of((row + "||").split("\\|", -1)).map(String::strip).toList();
        return new KnownProperty(
                cells.get(0),
                Treatment.valueOf(cells.get(1).toUpperCase(Locale.ROOT)),
                cells.get(2).isEmpty() ? List.of() : List.of(cells.get(2).split(" +")),
                cells.get(3));
    }

    /** Whether an odd flag or number gets a stand-in, since Hadoop would start with it. */
    boolean isLenient() {
        return treatment == Treatment.HONOURED && !terms.contains("strict") && !name.startsWith("bobbin.");
    }

    Optional<String> warning(Setting setting) {
        return unmet(Treatment.WARNED, setting).map(value -> setting.fault("not supported: " + note));
    }

    Optional<String> refusal(Setting setting) {
        return unmet(Treatment.REFUSED, setting)
                .map(value -> setting.fault("'" + value + "' is not supported, and Bobbin would " + note
                        + "; if that is acceptable, remove it"));
    }

    /** What a setting comes to: a value that asks for nothing is needless, whatever others would be. */
    public Treatment treatmentOf(Setting setting) {
        return treatment == Treatment.HONOURED || unmet(treatment, setting).isPresent()
                ? treatment
                : Treatment.NEEDLESS;
    }

    /** The first item of the value that asks for what Bobbin lacks, if this row has that treatment. */
    private Optional<String> unmet(Treatment wanted, Setting setting) {
        return Stream.of(setting.value().split("[,\\n]"))
                .map(String::strip)
                .filter(item -> treatment == wanted && !item.isEmpty())
                .filter(item -> terms.stream().noneMatch(item::equalsIgnoreCase))
                .findFirst();
    }
}
