package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.DevicesInfo;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The devices of some nodes, with a row for each holder. */
final class DeviceTable {
    private record Row(String node, DevicesInfo.Device device, Optional<DevicesInfo.Holder> holder) {}

    private DeviceTable() {}

    static String format(List<DevicesInfo> nodes) {
        List<Row> rows = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        for (DevicesInfo node : nodes) {
            for (DevicesInfo.Device device : node.devices()) {
                if (device.holders().isEmpty()) {
                    rows.add(new Row(node.node(), device, Optional.empty()));
                }
                device.holders().forEach(holder -> rows.add(new Row(node.node(), device, Optional.of(holder))));
            }
            node.plugins().stream()
                    .flatMap(plugin -> plugin.faults().stream())
                    .forEach(fault -> faults.add(Output.oneLine(node.node() + ": " + fault)));
        }
        String table = rows.isEmpty() ? "No node has a device." : table().format(rows);
        return faults.isEmpty() ? table : table + "\n\n" + String.join("\n", faults);
    }

    private static Table<Row> table() {
        return new Table<Row>()
                .text("NODE", Row::node)
                .text("TYPE", row -> row.device().type())
                .text("ID", row -> row.device().id())
                .text("MODEL", row -> row.device().attributes().getOrDefault("model", ""))
                .number("BUSY", row -> percent(row.device().utilisation()))
                .text("CONTAINER", held(DevicesInfo.Holder::container))
                .text("USER", held(DevicesInfo.Holder::user))
                .number(
                        "SHARE",
                        held(holder -> BigDecimal.valueOf(holder.thousandths(), 3)
                                .stripTrailingZeros()
                                .toPlainString())::apply)
                .number("MEAN", held(holder -> percent(holder.meanUtilisation()))::apply)
                .number("IDLE", held(holder -> span(holder.idleMillis()))::apply)
                .text("WITHHELD", row -> Objects.requireNonNullElse(row.device().withheld(), ""));
    }

    private static Function<Row, String> held(Function<DevicesInfo.Holder, String> cell) {
        return row -> row.holder().map(cell).orElse("");
    }

    private static String percent(@Nullable Double fraction) {
        return fraction == null ? "" : Math.round(fraction * 100) + "%";
    }

    private static String span(@Nullable Long millis) {
        if (millis == null) {
            return "";
        }
        Duration span = Duration.ofMillis(millis);
        if (span.toHours() > 0) {
            return "%dh%02dm".formatted(span.toHours(), span.toMinutesPart());
        }
        return span.toMinutes() > 0 ? span.toMinutes() + "m" : span.toSeconds() + "s";
    }
}
