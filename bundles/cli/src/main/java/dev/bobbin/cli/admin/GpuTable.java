package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.NodeInfo;
import java.util.List;
import java.util.Objects;

/** The GPUs of some nodes as the ResourceManager has them, with a row for each pool. */
final class GpuTable {
    private record Row(String node, NodeInfo.GpuPool pool) {}

    private GpuTable() {}

    static String format(List<NodeInfo> nodes) {
        List<Row> rows = nodes.stream()
                .flatMap(node -> Objects.requireNonNullElse(node.gpuPools(), List.<NodeInfo.GpuPool>of()).stream()
                        .map(pool -> new Row(node.id(), pool)))
                .toList();
        if (rows.isEmpty()) {
            return "No node has told the ResourceManager what GPUs it has.";
        }
        return new Table<Row>()
                .text("NODE", Row::node)
                .text("MODEL", row -> row.pool().model())
                .number(
                        "MEMORY-MB",
                        row -> row.pool().memoryMb() == 0 ? "" : row.pool().memoryMb())
                .text("LINK-GROUP", row -> row.pool().linkGroup())
                .text("NUMA", row -> row.pool().numaNodes())
                .number("GPUS", row -> row.pool().count())
                .number("FREE", row -> row.pool().free())
                .format(rows);
    }
}
