package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.Holding;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.web.http.Json;

/** Amounts of resources, and the parts of an application that consist of them, with Hadoop's field names. */
record HadoopResources(ResourceTypes types) {
    ObjectNode describe(Resources amounts) {
        ObjectNode resource = Json.object().put("memory", amounts.memory()).put("vCores", amounts.vcores());
        ArrayNode all = resource.putObject("resourceInformations").putArray("resourceInformation");
        for (int index = 0; index < types.size(); index++) {
            ResourceType type = types.get(index);
            all.addObject()
                    .put("maximumAllocation", Long.MAX_VALUE)
                    .put("minimumAllocation", 0)
                    .put("name", type.name())
                    .put("resourceType", "COUNTABLE")
                    .put("units", type.unit().symbol())
                    .put("value", amounts.get(index));
        }
        return resource;
    }

    ObjectNode describe(Holding holding) {
        ObjectNode partition = Json.object().put("partitionName", holding.partition());
        partition.set("used", describe(holding.usage().used()));
        partition.set("reserved", describe(holding.usage().reserved()));
        partition.set("pending", describe(holding.usage().pending()));
        partition.set("amUsed", describe(holding.usedByMasters()));
        return partition;
    }

    ObjectNode describe(AskRow row) {
        ObjectNode request = Json.object()
                .put("priority", row.priority())
                .put("allocationRequestId", row.requestId())
                .put("resourceName", row.location());
        request.set("capability", describe(row.size()));
        request.put("numContainers", row.count())
                .put("relaxLocality", row.relaxLocality())
                .put("nodeLabelExpression", row.partition().orElse(""));
        // Every ask is served as one for guaranteed containers.
        request.putObject("executionTypeRequest")
                .put("executionType", "GUARANTEED")
                .put("enforceExecutionType", false);
        return request;
    }

    static float percent(double part, long whole) {
        return whole == 0 ? 0 : (float) (part * 100 / whole);
    }
}
