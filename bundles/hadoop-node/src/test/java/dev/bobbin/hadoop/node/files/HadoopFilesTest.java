package dev.bobbin.hadoop.node.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopFilesTest {
    @Test
    void aMountTableLeadsOnlyToTheSchemesThatAreAllowed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "content");
        YarnConfiguration hadoop = new YarnConfiguration();
        hadoop.set("fs.viewfs.mounttable.all.link./scratch", folder.toUri().toString());
        HadoopFiles files = new HadoopFiles(hadoop);
        LocalResource mounted = new LocalResource(
                URI.create("viewfs://all/scratch/file"),
                Files.getLastModifiedTime(file).toMillis(),
                LocalResource.Type.FILE,
                LocalResource.Visibility.PRIVATE,
                "");
        Submitter ada = new Submitter("ada", new Bytes(new byte[0]));
        Path copy = folder.resolve("copy");

        assertThatThrownBy(() -> files.fetchWithin(Set.of("viewfs", "hdfs"), mounted, ada, copy))
                .hasMessageContaining("leads to file:");
        assertThat(copy).doesNotExist();

        files.fetchWithin(Set.of("viewfs", "file"), mounted, ada, copy);
        assertThat(copy).hasContent("content");
    }
}
