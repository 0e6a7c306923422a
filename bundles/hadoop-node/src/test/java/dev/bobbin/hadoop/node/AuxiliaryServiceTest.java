package dev.bobbin.hadoop.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnProtos.StringBytesMapProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersResponseProto;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.ApplicationTerminationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;
import org.apache.hadoop.yarn.server.api.ContainerInitializationContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuxiliaryServiceTest extends WiredNode {
    private static final String SERVICES = "yarn.nodemanager.aux-services";

    /** Writes what happens to it to a file, since its class is not the one that the test sees. */
    public static final class Diary extends AuxiliaryService {
        public Diary() {
            super("diary");
        }

        private void note(String event) {
            try {
                Files.writeString(
                        Path.of(getAuxiliaryLocalPathHandler()
                                .getLocalPathForWrite("/aux/diary")
                                .toString()),
                        event + "\n",
                        CREATE,
                        APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        protected void serviceStart() {
            note("started in " + getClass().getClassLoader().getName() + " with "
                    + getConfig().get("diary.colour") + " and "
                    + getRecoveryPath().toUri().getPath());
        }

        @Override
        public void initializeContainer(ContainerInitializationContext context) {
            throw new IllegalStateException("a bug in the service");
        }

        @Override
        public void initializeApplication(ApplicationInitializationContext context) {
            try {
                note(context.getUser() + " sent " + UTF_8.decode(context.getApplicationDataForService()) + " to "
                        + UserGroupInformation.getCurrentUser().getUserName());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void stopApplication(ApplicationTerminationContext context) {
            note("finished " + context.getApplicationId());
        }

        @Override
        public ByteBuffer getMetaData() {
            return UTF_8.encode("metadata");
        }

        @Override
        protected void serviceStop() {
            note("stopped");
        }
    }

    @Test
    void runsAServiceInAClassLoaderOfItsOwn() throws Exception {
        Path classes = Path.of(
                Diary.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        startNode(
                SERVICES + "=mine",
                SERVICES + ".mine.class=" + Diary.class.getName(),
                SERVICES + ".mine.classpath=/absent/*:" + classes,
                "diary.colour=red");

        StartContainersResponseProto response = start(
                command("true")
                        .addServiceData(StringBytesMapProto.newBuilder()
                                .setKey("mine")
                                .setValue(ByteString.copyFromUtf8("a secret"))),
                sign(grant(CONTAINER)));
        assertThat(response.getServicesMetaData(0).getValue().toStringUtf8()).isEqualTo("metadata");
        assertThat(completionOf(CONTAINER).getExitStatus()).isZero();
        finishApplication();
        Path diary = home.resolve("local/aux/diary");
        await().until(() -> Files.readString(diary).contains("finished"));
        node.close();

        assertThat(Files.getPosixFilePermissions(home.resolve("recovery/nm-aux-services/mine")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Files.readAllLines(diary))
                .containsExactly(
                        "started in mine with red and " + home.resolve("recovery/nm-aux-services/mine"),
                        "ada sent a secret to "
                                + UserGroupInformation.getLoginUser().getUserName(),
                        "finished application_1_0001",
                        "stopped");
    }

    @ParameterizedTest
    @CsvSource({
        "mapreduce.shuffle, '', is not a service's name",
        "mine, '', set yarn.nodemanager.aux-services.mine.class",
        "mine, no.Such, needs the class no.Such",
        "mine, java.lang.String, does not extend AuxiliaryService"
    })
    void saysWhyAServiceCannotStart(String name, String className, String cause) {
        assertThatThrownBy(() -> startNode(SERVICES + "=" + name, SERVICES + ".mine.class=" + className))
                .hasMessageContaining(cause);
    }
}
