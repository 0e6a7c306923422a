package dev.bobbin.config;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the {@link PropertyTable} says of one of a site's settings. The value is left out, since it may be a secret.
 *
 * @param verdict the label of a {@link KnownProperty.Treatment}, or {@code unknown}
 */
public record SettingVerdict(String name, String source, String verdict, String note) {
    /** By name. It leaves out the settings of other parts of Hadoop, such as HDFS, which are passed on to their libraries. */
    public static List<SettingVerdict> on(Settings settings) {
        return settings.all().stream()
                .filter(setting -> !setting.source().equals(Layers.DEFAULT_SOURCE))
                .flatMap(SettingVerdict::on)
                .sorted(Comparator.comparing(SettingVerdict::name))
                .toList();
    }

    private static Stream<SettingVerdict> on(Setting setting) {
        return PropertyTable.find(setting.key())
                .map(row -> {
                    KnownProperty.Treatment treatment = row.treatmentOf(setting);
                    String note =
                            treatment == row.treatment() ? row.note() : "Its value asks for nothing that Bobbin lacks.";
                    return Stream.of(new SettingVerdict(setting.key(), setting.source(), treatment.label(), note));
                })
                .orElseGet(() -> PropertyTable.isOfYarn(setting.key())
                        ? Stream.of(new SettingVerdict(setting.key(), setting.source(), "unknown", ""))
                        : Stream.empty());
    }
}
