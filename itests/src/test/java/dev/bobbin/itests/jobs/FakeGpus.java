package dev.bobbin.itests.jobs;

import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stand-ins for one node's NVIDIA GPUs: an {@code nvidia-smi} that says what the test wants, and device files. */
public final class FakeGpus {
    public static final String TYPE = "yarn.io/gpu";
    public static final int COUNT = 4;
    public static final String COMPLAINT = "NVIDIA-SMI has failed because it couldn't communicate with the driver";

    /** Set aside for local use, so no driver answers to it. Opening a file then fails after the cgroup has had its say. */
    private static final int MAJOR = 120;

    private final Path folder = Workspace.folder("gpus");
    private final Path dev = folder.resolve("dev");
    private final Path report = folder.resolve("report.xml");
    private final Path program = Disk.write(folder.resolve("nvidia-smi"), """
            #!/bin/sh
            [ "$*" = "-x -q" ] || exit 2
            cat %s 2>/dev/null || { echo "%s"; exit 9; }
            """.formatted(report, COMPLAINT));

    /** Their {@code nvidia-smi} fails at first. */
    public FakeGpus() throws IOException {
        Files.createDirectory(dev);
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** Makes the device files, which takes root. */
    public FakeGpus withFiles() {
        String script =
                "for n in $(seq 0 %d); do mknod -m 666 \"$0/nvidia$n\" c %d $n; done".formatted(COUNT - 1, MAJOR);
        new Command("mknod", "sh").args("-ec", script, dev).succeeds();
        return this;
    }

    /** For their node. */
    public Map<String, String> settings(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put("yarn.nodemanager.resource-plugins", TYPE);
        settings.put("yarn.nodemanager.resource-plugins.gpu.path-to-discovery-executables", program.toString());
        settings.put("bobbin.nodemanager.device-folder", dev.toString());
        settings.put("bobbin.nodemanager.device-check-interval-ms", "300");
        return settings;
    }

    public Path deviceFolder() {
        return dev;
    }

    public void fail() throws IOException {
        Files.deleteIfExists(report);
    }

    /** GPU n has the UUID {@code GPU-n}. All are idle but the last, and those named need a reset. */
    public void work(Integer... broken) throws IOException {
        String gpus = IntStream.range(0, COUNT)
                .mapToObj(n -> """
                        <gpu id="0000:0%d:00.0">
                          <product_name>Stand-in T1</product_name>
                          <uuid>GPU-%1$d</uuid>
                          <minor_number>%1$d</minor_number>
                          <gpu_reset_status><reset_required>%s</reset_required></gpu_reset_status>
                          <fb_memory_usage><total>16384 MiB</total></fb_memory_usage>
                          <temperature><gpu_temp>41 C</gpu_temp></temperature>
                          <utilization><gpu_util>%d %%</gpu_util></utilization>
                        </gpu>
                        """.formatted(n, List.of(broken).contains(n) ? "Yes" : "No", n == COUNT - 1 ? 80 : 0))
                .collect(Collectors.joining());
        Path draft = Disk.write(folder.resolve("draft"), "<nvidia_smi_log>\n" + gpus + "</nvidia_smi_log>\n");
        Files.move(draft, report, StandardCopyOption.ATOMIC_MOVE);
    }
}
