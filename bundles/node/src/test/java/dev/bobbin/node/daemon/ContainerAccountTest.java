package dev.bobbin.node.daemon;

import static dev.bobbin.node.port.LocalResource.Type.FILE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.LocalResource.Visibility;
import dev.bobbin.node.process.UnixAccount;
import dev.bobbin.node.user.LaunchProbe;
import dev.bobbin.node.user.RunAsUsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node that is root's, without Kerberos. Accounts that every Linux has stand in for users. */
class ContainerAccountTest extends NodeFixture {
    private static final String UNSET = "bobbin.nodemanager.container-user=";
    private static final String NONSECURE = NM + "linux-container-executor.nonsecure-mode.";

    @BeforeEach
    void openTheWay() throws IOException {
        Host.assumeRoot();
        FileTrees.permit(home, "rwxr-xr-x");
        Files.writeString(
                Files.createDirectories(home.resolve("conf")).resolve("container-executor.cfg"),
                "allowed.system.users=daemon");
    }

    private LocalResource localFile(String permissions) throws IOException {
        Path file = FileTrees.permit(Files.writeString(home.resolve(permissions), "content"), permissions);
        return new LocalResource(
                file.toUri(), Files.getLastModifiedTime(file).toMillis(), FILE, Visibility.PRIVATE, "");
    }

    @Test
    void everyNameRunsAsNobody() throws Exception {
        startNode(UNSET);

        int application = 0;
        for (String name : List.of("daemon", "root", "hive", "0", "-rf", "Ada O'Hara $(id)", "ada@EXAMPLE.ORG")) {
            assertThat(output(
                            Job.script("id -un; echo \"$USER\"; touch scratch").of(name, ++application)))
                    .isEqualTo("nobody\n" + name);
        }
    }

    @Test
    void theSiteChoosesTheAccount() throws Exception {
        startNode(UNSET, NONSECURE + "local-user=daemon");

        assertThat(output(Job.script("id -un").of("hive", 1))).isEqualTo("daemon");
    }

    @Test
    void withoutTheLimitEachRunsAsItsSubmitter() throws Exception {
        startNode(UNSET, NONSECURE + "limit-users=false");

        assertThat(output(Job.script("id -un").of("daemon", 1))).isEqualTo("daemon");
        assertThat(run(Job.script("true").of("root", 2)).diagnostics()).contains("is a system user");
    }

    @ParameterizedTest
    @CsvSource({
        "bobbin.nodemanager.container-user=nodemanager, , root",
        "bobbin.nodemanager.container-user=submitter, , ada",
        "bobbin.nodemanager.container-user=submitter, " + NONSECURE + "limit-users=true, nobody",
        "bobbin.nodemanager.container-user=submitter, " + NM
                + "container-executor.class=x.LinuxContainerExecutor, nobody",
        UNSET + ", hadoop.security.authentication=kerberos, ada"
    })
    void otherSettingsChooseTheAccount(String mode, String other, String account) throws IOException {
        RunAsUsers users = new RunAsUsers(configuration(mode, other == null ? mode : other), UnixAccount.current());

        assertThat(users.accountName(Job.raw("true").launch(1))).isEqualTo(account);
    }

    @Test
    void aClaimedNameReadsNoFileOfTheMachine() throws Exception {
        startNode(UNSET);

        assertThat(output(Job.script("cat f").file("f", localFile("rw-r--r--")).of("root", 1)))
                .isEqualTo("content");
        assertThat(run(Job.script("cat f").file("f", localFile("rw-------")).of("root", 1))
                        .diagnostics())
                .contains("as the user nobody", "Permission denied");
    }

    @Test
    void aNameMustMatchThePatternThatTheSiteSets() throws Exception {
        startNode(UNSET, NONSECURE + "user-pattern=[a-z]+");

        assertThat(run(Job.script("true").of("hive", 1)).status()).isZero();
        assertThat(run(Job.script("true").of("Hive", 2)).diagnostics())
                .contains("'Hive' does not match", "user-pattern");
    }

    @Test
    void anAdoptedApplicationKeepsItsAccountAndSharesNoFilesWithANewOne() throws Exception {
        String supervised = NM + "recovery.supervised=true";
        LocalResource file = localFile("rw-r--r--");
        Job report = Job.script("id -un; cat f").file("f", file);
        startNode(UNSET, supervised, NONSECURE + "limit-users=false");
        ContainerId old = start(Job.script("echo ready; until [ -e " + home + "/go ]; do sleep 0.05; done; cat $PWD/f")
                .file("f", file)
                .of("daemon", 1));
        awaitReady(old);
        node.close();

        startNode(UNSET);

        assertThat(output(report.of("daemon", 1))).isEqualTo("daemon\ncontent");
        assertThat(output(report.of("daemon", 2))).isEqualTo("nobody\ncontent");
        Files.createFile(home.resolve("go"));
        assertThat(exitOf(old).status()).isZero();
    }

    @Test
    void withNoDirectoryNamedContainersReachTheirLogs() throws Exception {
        startNode(
                UNSET,
                NM + "log-dirs=",
                "hadoop.tmp.dir=" + home.resolve("tmp"),
                "yarn.log.dir=${user.home}/.local/state/bobbin/logs");

        assertThat(output(Job.script("echo $LOG_DIRS"))).startsWith(home + "/tmp/userlogs/");
    }

    @Test
    void aTemporaryFolderThatAStrangerHasMadeStopsTheStart() throws Exception {
        Path taken = Files.createDirectory(
                FileTrees.create(home.resolve("tmp"), "rwxrwxrwx").resolve("hadoop-root"));
        Files.setAttribute(taken, "unix:uid", 12_345);

        assertThatThrownBy(() -> startNode(UNSET, NM + "local-dirs=", "hadoop.tmp.dir=" + taken))
                .hasMessageContaining(taken + " belongs to 12345");
        assertThat(taken).isEmptyDirectory();
    }

    @Test
    void theProbeNamesWhatKeepsContainersFromStarting() throws Exception {
        Path hidden = Files.createDirectory(
                FileTrees.create(home.resolve("private"), "rwx------").resolve("logs"));
        LaunchProbe probe = new LaunchProbe(new RunAsUsers(configuration(UNSET), UnixAccount.current()));
        LaunchProbe accountless = new LaunchProbe(
                new RunAsUsers(configuration(UNSET, NONSECURE + "local-user=no-such-user"), UnixAccount.current()));

        assertThat(probe.fault(List.of(home))).isEmpty();
        assertThat(probe.fault(List.of(home, hidden)).orElseThrow()).contains("nobody cannot enter " + hidden + ".");
        assertThat(accountless.fault(List.of(home)).orElseThrow())
                .contains("no-such-user has no account", "local-user");
    }
}
