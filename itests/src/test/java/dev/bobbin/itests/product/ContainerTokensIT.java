package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.token.SecretManager.InvalidToken;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Every start is asked to sign a guest book, which so shows what really ran. */
@ExtendWith(Rig.class)
class ContainerTokensIT {
    private final Path guestBook = Disk.write(Workspace.folder("guests").resolve("book"), "");
    private final Cluster cluster;

    ContainerTokensIT(Cluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void aForgedTokenStartsNothing() throws Exception {
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            Container genuine = master.obtain(128);
            ContainerTokenIdentifierProto terms = terms(genuine);
            byte[] signature = bytes(genuine.getContainerToken().getPassword());
            byte[] wrongSignature = signature.clone();
            wrongSignature[0] ^= 1;
            ContainerTokenIdentifierProto.Builder larger = terms.toBuilder();
            larger.getResourceBuilder().setMemory(2048);

            for (Container forged : List.of(
                    withToken(genuine, terms, wrongSignature),
                    withToken(genuine, terms, new byte[0]),
                    withToken(genuine, larger.build(), signature),
                    withToken(
                            genuine,
                            terms.toBuilder().setAppSubmitter("another").build(),
                            signature),
                    withToken(
                            genuine,
                            terms.toBuilder()
                                    .setMasterKeyId(terms.getMasterKeyId() + 100)
                                    .build(),
                            signature))) {
                assertThatThrownBy(() -> master.start(forged, sign("forged"))).isInstanceOf(InvalidToken.class);
            }

            // Rebuilt as the forgeries were, so it was their changes that the node refused.
            run(master, withToken(genuine, terms, signature), "genuine");
        }
        assertThat(guestBook).hasContent("genuine");
    }

    @Test
    void aUsedTokenStartsNothing() throws Exception {
        Path gate = guestBook.resolveSibling("gate");
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            Container container = master.obtain(128);
            master.start(container, sign("first") + "until [ -e " + gate + " ]; do sleep 0.1; done");
            await("the first start").until(() -> !Disk.read(guestBook).isEmpty());

            assertThatThrownBy(() -> master.start(container, sign("while it runs")))
                    .isInstanceOfAny(YarnException.class, InvalidToken.class);
            Disk.write(gate, "");
            assertThat(master.awaitEnd(container).getExitStatus()).isZero();
            assertThatThrownBy(() -> master.start(container, sign("after its end")))
                    .isInstanceOfAny(YarnException.class, InvalidToken.class);

            run(master, master.obtain(128), "second");
        }
        assertThat(guestBook).hasContent("first\nsecond");
    }

    @Soak
    @Test
    void anExpiredTokenStartsNothing() throws Exception {
        Map<String, String> shortLived =
                Map.of("yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", "10000");
        try (UnmanagedMaster master =
                new UnmanagedMaster(Cluster.ofDaemons(Make.UNDER_TEST, Make.UNDER_TEST, shortLived))) {
            Container stale = master.obtain(128);
            await("the token to expire")
                    .until(() -> System.currentTimeMillis() > terms(stale).getExpiryTimeStamp());

            assertThatThrownBy(() -> master.start(stale, sign("stale"))).hasMessageContaining("expired");

            run(master, master.obtain(128), "fresh");
        }
        assertThat(guestBook).hasContent("fresh");
    }

    private void run(UnmanagedMaster master, Container container, String guest) throws IOException, YarnException {
        master.start(container, sign(guest));
        assertThat(master.awaitEnd(container).getExitStatus()).isZero();
    }

    private String sign(String guest) {
        return "echo " + guest + " >> " + guestBook + "\n";
    }

    private static ContainerTokenIdentifierProto terms(Container container) throws IOException {
        return ContainerTokenIdentifierProto.parseFrom(
                bytes(container.getContainerToken().getIdentifier()));
    }

    private static Container withToken(Container container, ContainerTokenIdentifierProto terms, byte[] signature) {
        Token model = container.getContainerToken();
        return Container.newInstance(
                container.getId(),
                container.getNodeId(),
                container.getNodeHttpAddress(),
                container.getResource(),
                container.getPriority(),
                Token.newInstance(terms.toByteArray(), model.getKind(), signature, model.getService()));
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }
}
