import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooKeeper;

/** Writes a file for each znode of Hadoop's stores, named by its encoded path. Arguments: ZooKeeper's address, the folder. */
public final class DumpZnodes {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of(args[1]));
        try (ZooKeeper client = new ZooKeeper(args[0], 30_000, event -> {})) {
            for (String root : List.of("/rmstore", "/confstore")) {
                for (String path : ZKUtil.listSubTreeBFS(client, root)) {
                    Files.write(
                            folder.resolve(URLEncoder.encode(path, StandardCharsets.UTF_8)),
                            Objects.requireNonNullElse(client.getData(path, false, null), new byte[0]));
                }
            }
        }
    }
}
