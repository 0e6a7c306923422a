package dev.bobbin.hadoop.node.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.hdfs.HdfsKMSUtil;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.junit.jupiter.api.Test;

class ImpersonationTest {
    @Test
    void aSubmitterNamesNoKeyProvider() throws IOException {
        Credentials credentials = new Credentials();
        credentials.addSecretKey(
                HdfsKMSUtil.getKeyProviderMapKey(URI.create("hdfs://nn")), "jceks://file/keys".getBytes(UTF_8));
        credentials.addSecretKey(new Text("other"), new byte[1]);

        Impersonation.with(
                new Submitter("ada", new Bytes(Tokens.file(credentials).toByteArray())),
                user -> assertThat(user.getCredentials().getAllSecretKeys()).containsExactly(new Text("other")));
    }
}
