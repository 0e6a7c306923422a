package dev.bobbin.hadoop.rm.tokens;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.resourcemanager.port.DelegationTokens;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenRenewer;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.security.client.TimelineDelegationTokenIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HadoopDelegationTokensTest {
    private static final Text KIND = new Text("TEST_TOKEN");
    private static final long EXPIRY = 42;
    private static final Set<String> CANCELLED = ConcurrentHashMap.newKeySet();

    /** Hadoop finds it through {@code META-INF/services}. */
    public static final class Issuer extends TokenRenewer {
        @Override
        public boolean handleKind(Text kind) {
            return KIND.equals(kind);
        }

        @Override
        public boolean isManaged(Token<?> token) {
            return true;
        }

        @Override
        public long renew(Token<?> token, Configuration hadoop) {
            return hadoop.getLong("dfs.namenode.rpc-address.expiry", EXPIRY);
        }

        @Override
        public void cancel(Token<?> token, Configuration hadoop) {
            CANCELLED.add(token.getService().toString());
        }
    }

    private static Submission withToken(ApplicationId id) throws IOException {
        return withToken(id, ByteString.EMPTY);
    }

    private static Submission withToken(ApplicationId id, ByteString settings) throws IOException {
        return withToken(id, new Token<>(new byte[0], new byte[0], KIND, new Text(id.toString())), settings);
    }

    private static Submission withToken(ApplicationId id, Token<?> token, ByteString settings) throws IOException {
        Credentials credentials = new Credentials();
        credentials.addToken(KIND, token);
        ByteString.Output tokens = ByteString.newOutput();
        credentials.writeTokenStorageToStream(new DataOutputStream(tokens));
        var context = ApplicationSubmissionContextProto.newBuilder();
        context.getAmContainerSpecBuilder().setTokens(tokens.toByteString()).setTokensConf(settings);
        return new Submission(
                id,
                Ownership.of(User.named("ada")),
                "",
                "",
                "",
                OptionalInt.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                new SubmissionContext(context.build()).payload());
    }

    @Test
    void aTokenIsTheSameInTwoSubmissionsAndGoesToItsIssuer() throws IOException {
        DelegationTokens tokens = new HadoopDelegationTokens(new YarnConfiguration());
        ApplicationId id = new ApplicationId(1, 1);

        List<DelegationTokens.Renewable> found = tokens.of(withToken(id));

        assertThat(found).isEqualTo(tokens.of(withToken(id))).singleElement().hasToString("TEST_TOKEN for " + id);
        assertThat(found.get(0).renew()).isEqualTo(EXPIRY);
        found.get(0).cancel();
        assertThat(CANCELLED).containsExactly(id.toString());
    }

    private static ByteString written(Map<String, String> settings) throws IOException {
        Configuration given = new Configuration(false);
        settings.forEach(given::set);
        ByteString.Output bytes = ByteString.newOutput();
        given.write(new DataOutputStream(bytes));
        return bytes.toByteString();
    }

    @Test
    void aSubmissionSaysWhereAnotherClusterIsAndNoMore() throws IOException {
        YarnConfiguration site = new YarnConfiguration();
        Submission submission = withToken(
                new ApplicationId(1, 2),
                written(Map.of(
                        "dfs.namenode.rpc-address.expiry", "7",
                        "dfs.namenode.rpc-address.far", "${fs.s3a.secret.key}.example.com",
                        "bobbin.hadoop.classpath", "/home/ada/*")));

        assertThat(new HadoopDelegationTokens(site).of(submission).get(0).renew())
                .isEqualTo(7);
        Configuration settings = RenewalSettings.of(submission, site);
        assertThat(settings.get("dfs.namenode.rpc-address.far")).isNull();
        assertThat(settings.get("bobbin.hadoop.classpath")).isNull();
        assertThat(site.get("dfs.namenode.rpc-address.expiry")).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "dfs.client.failover.proxy.provider.far, org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider, true",
        "dfs.client.failover.proxy.provider.far, org.example.AnyClass, false",
        "dfs.namenode.kerberos.principal, nn/_HOST@FAR.EXAMPLE, true",
        "dfs.namenode.kerberos.principal, nn/near.example@NEAR.EXAMPLE, false",
        "dfs.namenode.kerberos.principal, HTTP/_HOST@NEAR.EXAMPLE, false",
        "dfs.namenode.kerberos.principal.pattern, *, false",
        "dfs.namenode.http-address.far, far.example:9870, false",
        "ozone.om.address.far.om1, far.example, true",
        "ozone.om.transport.class, org.example.AnyClass, false",
        "hadoop.rpc.protection, integrity, false",
        "hadoop.security.credential.provider.path, jceks://file/daemons.jceks, false"
    })
    void aSubmissionChoosesNoClassFileOrPrincipal(String key, String value, boolean isTaken) throws IOException {
        Submission submission = withToken(new ApplicationId(1, 4), written(Map.of(key, value)));

        assertThat(RenewalSettings.of(submission, new Configuration(false)).get(key))
                .isEqualTo(isTaken ? value : null);
    }

    @ParameterizedTest
    @CsvSource({
        "TIMELINE_DELEGATION_TOKEN, localhost:8188, true",
        "TIMELINE_DELEGATION_TOKEN, 127.0.0.1:8188, true",
        "TIMELINE_DELEGATION_TOKEN, '', true",
        "TIMELINE_DELEGATION_TOKEN, localhost:4000, false",
        "kms-dt, kms://https@127.0.0.3;127.0.0.2:9600/kms, true",
        "kms-dt, 127.0.0.2:9600, true",
        "kms-dt, kms://https@127.0.0.2;127.0.0.9:9600/kms, false",
        "kms-dt, kms://https@127.0.0.2:4000/kms, false",
        "kms-dt, kms://https@127.0.0.2:9600@127.0.0.9/kms, false",
        "WEBHDFS delegation, 127.0.0.4:9870, true",
        "WEBHDFS delegation, 127.0.0.5:14000, true",
        "SWEBHDFS delegation, ha-swebhdfs:near, true",
        "WEBHDFS delegation, ha-webhdfs:127.0.0.9:4000, false"
    })
    void overHttpOnlyServersThatTheSiteNamesAreCalled(String kind, String service, boolean isCalled) {
        Configuration site = new Configuration(false);
        site.set("yarn.timeline-service.webapp.address", "localhost:8188");
        site.set("hadoop.security.key.provider.path", "kms://https@127.0.0.2;127.0.0.3:9600/kms");
        site.set("dfs.nameservices", "near");
        site.set("dfs.namenode.http-address.near.nn1", "127.0.0.4:9870");
        site.set("bobbin.resourcemanager.token-issuers", "127.0.0.5:14000");
        Token<?> token = new Token<>(new byte[0], new byte[0], new Text(kind), new Text(service));

        assertThat(HttpIssuers.issue(token)).isTrue();
        assertThat(new HttpIssuers(site).include(token)).isEqualTo(isCalled);
    }

    @Test
    void aTokenOfAnUnknownServerIsLeftUnrenewed() throws IOException {
        Text ada = new Text("ada");
        Token<?> token = new Token<>(
                new TimelineDelegationTokenIdentifier(ada, new Text("yarn"), ada).getBytes(),
                new byte[0],
                TimelineDelegationTokenIdentifier.KIND_NAME,
                new Text("127.0.0.1:4000"));
        Submission submission = withToken(new ApplicationId(1, 5), token, ByteString.EMPTY);
        YarnConfiguration site = new YarnConfiguration();
        site.set("yarn.timeline-service.hostname", "127.0.0.1");

        assertThat(new HadoopDelegationTokens(site).of(submission)).isEmpty();
        site.set("bobbin.resourcemanager.token-issuers", "127.0.0.1:4000");
        assertThat(new HadoopDelegationTokens(site).of(submission)).hasSize(1);
    }

    @Test
    void settingsThatAreTooLongOrCutShortAreRefused() throws IOException {
        DelegationTokens tokens = new HadoopDelegationTokens(new YarnConfiguration());
        ApplicationId id = new ApplicationId(1, 3);
        ByteString whole = written(Map.of("dfs.nameservices", "near,far"));

        assertThatThrownBy(() -> tokens.of(withToken(id, written(Map.of("dfs.nameservices", "x".repeat(12_800))))))
                .hasMessageContaining("max-conf-size-bytes allows 12800");
        for (int length = 1; length < whole.size(); length++) {
            Submission cut = withToken(id, whole.substring(0, length));
            assertThatThrownBy(() -> tokens.of(cut)).hasMessageContaining("not a configuration");
        }
    }
}
