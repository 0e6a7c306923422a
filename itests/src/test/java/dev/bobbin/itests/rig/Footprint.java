package dev.bobbin.itests.rig;

import java.nio.file.Path;
import java.util.List;

/**
 * What a daemon's JVM holds after a full collection.
 *
 * @param bundleLoaders the class loaders of bundles, retired ones included until they are collected
 */
public record Footprint(long heapBytes, long bundleLoaders, int threads) {
    private static final String LOADER = "org.apache.felix.framework.BundleWiringImpl$BundleClassLoader";

    public static Footprint of(Program daemon) {
        long pid = daemon.handle().pid();
        List<String[]> rows = new Command("jcmd", Path.of(System.getProperty("java.home"), "bin", "jcmd"))
                // By default it gives a busy machine 10 s.
                .args("-J-Dsun.tools.attach.attachTimeout=" + Patience.LIMIT.toMillis())
                .args(pid, "GC.class_histogram")
                .succeeds()
                .stdout()
                .lines()
                .map(line -> line.strip().split(" +"))
                .toList();
        String[] total =
                rows.stream().filter(row -> row[0].equals("Total")).findFirst().orElseThrow();
        String[] loaders = rows.stream()
                .filter(row -> row.length > 3 && row[3].equals(LOADER))
                .findFirst()
                .orElseThrow();
        return new Footprint(
                Long.parseLong(total[2]),
                Long.parseLong(loaders[1]),
                Disk.list(Path.of("/proc/" + pid + "/task")).size());
    }
}
