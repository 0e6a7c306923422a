package dev.bobbin.node.localise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.RemoteFiles;
import dev.bobbin.node.port.Submitter;
import dev.bobbin.node.user.RunAsUser;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RunAsUserFilesTest implements RemoteFiles {
    private final List<String> fetched = new ArrayList<>();

    @Override
    public void fetch(LocalResource resource, Submitter submitter, Path destination) {
        throw new AssertionError("It would follow a mount table anywhere");
    }

    @Override
    public void fetchWithin(Set<String> schemes, LocalResource resource, Submitter submitter, Path destination) {
        assertThat(schemes).doesNotContain("file");
        fetched.add(resource.source().toString());
    }

    private void fetch(String source) throws IOException {
        Settings settings = new Settings(List.of(
                new Setting("fs.defaultFS", "hdfs://nn", "test"),
                new Setting(Schemes.MORE_REMOTE, "vault,file", "test")));
        new RunAsUserFiles(this, RunAsUser.ANYONE, Schemes.of(settings))
                .fetch(
                        new LocalResource(
                                URI.create(source), 0, LocalResource.Type.FILE, LocalResource.Visibility.PRIVATE, ""),
                        new Submitter("ada", new Bytes(new byte[0])),
                        Path.of("copy"));
    }

    @Test
    void theNodeItselfReadsOnlyWhatIsKnownToBeElsewhere() throws IOException {
        List<String> remote = List.of("/usual", "s3a://bucket/key", "vault://far/file");
        for (String source : remote) {
            fetch(source);
        }
        for (String source : List.of("pfile:///node/secret", "har:///node/secret.har", "FILE:///node/secret")) {
            assertThatThrownBy(() -> fetch(source)).hasMessageContaining("bobbin.nodemanager.remote-schemes");
        }

        assertThat(fetched).isEqualTo(remote);
    }
}
