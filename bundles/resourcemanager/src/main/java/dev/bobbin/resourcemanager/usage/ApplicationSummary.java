package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.Charge;
import dev.bobbin.config.Links;
import dev.bobbin.resourcemanager.client.TrackingUrls;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs Hadoop's line for each application that ends, under Hadoop's logger, for the tools that parse it. */
public record ApplicationSummary(Links links, Supplier<ResourceTypes> types) implements ClusterListener {
    private static final Logger LOG =
            LoggerFactory.getLogger("org.apache.hadoop.yarn.server.resourcemanager.RMAppManager$ApplicationSummary");

    private static final int LONGEST_VALUE = 4096;

    @Override
    public void applicationSettled(ApplicationReport report, Optional<Charge> last, long containers) {
        if (LOG.isInfoEnabled()) {
            LOG.info("{}", line(report, containers));
        }
    }

    String line(ApplicationReport report, long containers) {
        ApplicationReport.Preempted preempted = report.preempted();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("appId", report.id());
        fields.put("name", report.name());
        fields.put("user", report.user());
        fields.put("queue", report.queue());
        fields.put("state", report.state());
        fields.put("trackingUrl", TrackingUrls.shown(report, links).orElse("N/A"));
        fields.put(
                "appMasterHost",
                report.attempt()
                        .flatMap(AttemptReport::master)
                        .map(master -> master.node().host())
                        .orElse("N/A"));
        fields.put("submitTime", report.submittedAt());
        fields.put("startTime", report.submittedAt());
        fields.put("launchTime", report.launchedAt() == 0 ? -1 : report.launchedAt());
        fields.put("finishTime", report.finishedAt());
        fields.put("finalStatus", report.finalStatus());
        fields.put("memorySeconds", report.resourceSeconds().memory());
        fields.put("vcoreSeconds", report.resourceSeconds().vcores());
        fields.put("preemptedMemorySeconds", report.preemptedSeconds().memory());
        fields.put("preemptedVcoreSeconds", report.preemptedSeconds().vcores());
        fields.put("preemptedAMContainers", preempted.masters());
        fields.put("preemptedNonAMContainers", preempted.others());
        fields.put(
                "preemptedResources",
                "<memory:" + preempted.resources().memory() + ", vCores:"
                        + preempted.resources().vcores()
                        + others(preempted.resources(), (type, amount) -> type + ": " + amount) + ">");
        fields.put("applicationType", report.type());
        fields.put("resourceSeconds", seconds(report.resourceSeconds()));
        fields.put("preemptedResourceSeconds", seconds(report.preemptedSeconds()));
        fields.put("applicationTags", String.join(",", new TreeSet<>(report.tags())));
        fields.put("applicationNodeLabel", report.partition().orElse(""));
        fields.put("diagnostics", report.diagnostics());
        fields.put("totalAllocatedContainers", containers);
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + escape(field.getValue().toString()))
                .collect(Collectors.joining(","));
    }

    private String seconds(Resources amounts) {
        return amounts.memory() + " MB-seconds, " + amounts.vcores() + " vcore-seconds"
                + others(amounts, (type, amount) -> amount + " " + type + "-seconds");
    }

    /** The types after memory and vcores of which there is any. */
    private String others(Resources amounts, BiFunction<String, Long, String> format) {
        return IntStream.range(Resources.VCORES + 1, amounts.length())
                .filter(type -> amounts.get(type) != 0)
                .mapToObj(type -> ", " + format.apply(types.get().get(type).name(), amounts.get(type)))
                .collect(Collectors.joining());
    }

    /** Users write some of the values, and must not be able to add a field or a line. */
    private static String escape(String value) {
        StringBuilder escaped = new StringBuilder();
        value.codePoints().limit(LONGEST_VALUE).forEach(point -> {
            switch (point) {
                case '\\', ',', '=' -> escaped.append('\\').appendCodePoint(point);
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                default -> escaped.appendCodePoint(Character.isISOControl(point) ? ' ' : point);
            }
        });
        return escaped.toString();
    }
}
