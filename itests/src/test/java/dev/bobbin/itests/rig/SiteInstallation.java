package dev.bobbin.itests.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The jars of a Hadoop that is older than ours, laid out as in its tarball. */
public final class SiteInstallation {
    private SiteInstallation() {}

    /** Returns its {@code HADOOP_HOME}. */
    public static Path unpack() throws IOException {
        Path home = Workspace.folder("hadoop-home");
        for (String jar : Stock.SITE.jars()) {
            Path name = Path.of(jar).getFileName();
            Path folder = Files.createDirectories(home.resolve("share/hadoop/" + partOf(name.toString())));
            Files.createSymbolicLink(folder.resolve(name), Path.of(jar));
        }
        return home;
    }

    private static String partOf(String jar) {
        if (jar.matches("(hadoop-aws|aws-).*")) {
            return "tools/lib";
        }
        return jar.matches("hadoop-(common|hdfs|yarn)-.*") ? jar.split("-", -1)[1] : "common/lib";
    }
}
