package dev.bobbin.device.cdi.spec;

import dev.bobbin.api.device.DeviceNumber;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One file.
 *
 * @param common for every container that gets one of its entries
 * @param entries by their names, in the file's order
 */
record CdiSpec(String kind, CdiEdits common, Map<String, CdiEdits> entries) {
    private static final String KIND = "[A-Za-z][\\w.-]*/[A-Za-z][\\w.-]*";
    private static final String NAME = "\\p{Alnum}([\\w.:-]*\\p{Alnum})?";
    private static final int MOST_EDITS = 1000;

    /** Those that make a mount no other than Docker's own kind, or that only restrict what its files may do. */
    private static final Set<String> PLAIN_MOUNT =
            Set.of("bind", "rbind", "ro", "rw", "private", "rprivate", "nosuid", "nodev", "noexec");

    static String kindOf(YamlValue file) {
        return file.get("kind").text(KIND, "like vendor.com/class");
    }

    static CdiSpec read(YamlValue file) {
        file.get("cdiVersion").text("v?(0\\.([3-9])|1\\.\\d+)\\.\\d+", "a version from 0.3.0 and before 2.0.0");
        file.withKeys("cdiVersion", "kind", "annotations", "devices", "containerEdits");
        Map<String, CdiEdits> entries = new LinkedHashMap<>();
        for (YamlValue device : file.each("devices")) {
            YamlValue name =
                    device.withKeys("name", "annotations", "containerEdits").get("name");
            if (entries.put(name.text(NAME, "of letters, digits and _.:-"), edits(device.get("containerEdits")))
                    != null) {
                throw name.fault(name.text() + " is given twice");
            }
        }
        if (entries.isEmpty()) {
            throw file.fault("has no devices");
        }
        return new CdiSpec(
                kindOf(file), file.find("containerEdits").map(CdiSpec::edits).orElse(CdiEdits.NONE), entries);
    }

    private static CdiEdits edits(YamlValue edits) {
        edits.withKeys(
                "env", "deviceNodes", "mounts", "hooks", "additionalGids", "annotations", "intelRdt", "netDevices");
        List<CdiEdits> all = new ArrayList<>();
        edits.each("env").forEach(entry -> all.add(variable(entry)));
        edits.each("deviceNodes").forEach(entry -> all.add(file(entry)));
        edits.each("mounts").forEach(entry -> all.add(mount(entry)));
        edits.each("hooks").forEach(entry -> all.add(hook(entry)));
        edits.each("additionalGids").forEach(entry -> all.add(CdiEdits.group(entry.number())));
        edits.find("annotations").ifPresent(unused -> all.add(CdiEdits.forEngine()));
        edits.find("intelRdt")
                .ifPresent(unused -> all.add(CdiEdits.objection("it needs intelRdt, which is not supported")));
        if (!edits.each("netDevices").isEmpty()) {
            all.add(CdiEdits.objection("it needs netDevices, which are not supported"));
        }
        if (all.size() > MOST_EDITS) {
            throw edits.fault("has more than " + MOST_EDITS + " entries");
        }
        return all.stream().reduce(CdiEdits.NONE, CdiEdits::and);
    }

    private static CdiEdits variable(YamlValue entry) {
        String[] parts = entry.text("(?s)[^=]+=.*", "NAME=VALUE").split("=", 2);
        return CdiEdits.variable(parts[0], parts[1]);
    }

    private static CdiEdits file(YamlValue node) {
        node.withKeys("path", "hostPath", "type", "major", "minor", "fileMode", "permissions", "uid", "gid");
        Path inContainer = node.get("path").path();
        Path onHost = node.find("hostPath")
                .filter(path -> !path.text().isEmpty())
                .map(YamlValue::path)
                .orElse(inContainer);
        CdiEdits file = CdiEdits.file(
                onHost,
                inContainer,
                node.find("permissions")
                        .map(letters -> letters.text("[rwm]*|none", "of the letters r, w and m"))
                        .orElse(""));
        long major = node.find("major").map(YamlValue::number).orElse(0L);
        long minor = node.find("minor").map(YamlValue::number).orElse(0L);
        Optional<DeviceNumber> actual = DeviceNumber.of(onHost);
        if (major != 0
                && actual.isPresent()
                && (actual.get().major() != major || actual.get().minor() != minor)) {
            return file.and(CdiEdits.objection(
                    onHost + " is not the device " + major + ":" + minor + "; generate the file again"));
        }
        // Docker's own option copies the mode and the owner from the host.
        boolean hasOwner = Stream.of("fileMode", "uid", "gid")
                .anyMatch(key -> node.find(key).isPresent());
        return hasOwner ? file.and(CdiEdits.forEngine()) : file;
    }

    private static CdiEdits mount(YamlValue mount) {
        mount.withKeys("hostPath", "containerPath", "type", "options");
        Path inContainer = mount.get("containerPath").path();
        List<String> options =
                mount.each("options").stream().map(YamlValue::text).toList();
        boolean isBind = options.contains("bind")
                || options.contains("rbind")
                || mount.find("type").map(YamlValue::text).orElse("").matches("|bind|none");
        if (!isBind) {
            return CdiEdits.forEngine();
        }
        CdiEdits bind = CdiEdits.mount(mount.get("hostPath").path(), inContainer, options.contains("ro"));
        return PLAIN_MOUNT.containsAll(options) ? bind : bind.and(CdiEdits.forEngine());
    }

    private static CdiEdits hook(YamlValue hook) {
        hook.withKeys("hookName", "path", "args", "env", "timeout");
        hook.get("hookName")
                .text(
                        "prestart|create(Runtime|Container)|startContainer|post(start|stop)",
                        "a hook of OCI's, such as createContainer");
        hook.get("path").path();
        return CdiEdits.forEngine();
    }
}
