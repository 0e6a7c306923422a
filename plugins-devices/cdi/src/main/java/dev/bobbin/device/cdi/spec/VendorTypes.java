package dev.bobbin.device.cdi.spec;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which resource type each of the vendors' names, such as {@code nvidia.com/gpu}, stands for. By default that is the name itself. */
public record VendorTypes(Map<String, String> mapped, ResourceTypes declared) {
    private static final String NONE = "none";

    /** Reads entries such as {@code nvidia.com/gpu=yarn.io/gpu}, for {@link Settings#parse}. */
    public static VendorTypes parse(List<String> entries, ResourceTypes declared) {
        Map<String, String> mapped = new HashMap<>();
        for (String entry : entries) {
            List<String> sides =
                    Stream.of(entry.split("=", -1)).map(String::strip).toList();
            if (sides.size() != 2 || !sides.get(0).contains("/")) {
                throw new IllegalArgumentException("'" + entry + "' is not like nvidia.com/gpu=yarn.io/gpu");
            }
            String type = sides.get(1);
            if (!type.equals(NONE)
                    && (declared.indexOf(type).isEmpty()
                            || ResourceTypes.DEFAULT.indexOf(type).isPresent())) {
                throw new IllegalArgumentException(
                        "'" + type + "' is no custom resource type that yarn.resource-types lists");
            }
            if (mapped.put(sides.get(0), type) != null) {
                throw new IllegalArgumentException(sides.get(0) + " is given twice");
            }
        }
        return new VendorTypes(Map.copyOf(mapped), declared);
    }

    public String of(String name) {
        return mapped.getOrDefault(name, name);
    }

    /** Whether the operator has mapped it to {@code none}. */
    public boolean isIgnored(String name) {
        return of(name).equals(NONE);
    }

    public boolean isDeclared(String name) {
        return !isIgnored(name) && declared.indexOf(of(name)).isPresent();
    }

    /** For each type, a variable with the vendor's names of the devices, whose ids are like {@code vendor.com/class=name}. */
    public static ContainerEdits variablesFor(List<DeviceShare> shares) {
        return ContainerEdits.of(DeviceAccess.of(shares.stream()
                .map(DeviceShare::device)
                .collect(Collectors.groupingBy(
                        device -> "BOBBIN_DEVICES_"
                                + device.resourceType().toUpperCase(Locale.ROOT).replaceAll("\\W", "_"),
                        Collectors.mapping(
                                device -> device.id().substring(device.id().indexOf('=') + 1),
                                Collectors.joining(","))))));
    }
}
