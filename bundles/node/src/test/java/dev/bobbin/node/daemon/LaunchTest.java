package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.RefusedException;
import dev.bobbin.node.port.RefusedException.Kind;
import dev.bobbin.node.port.RetryContext;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchTest extends NodeFixture {
    @Test
    void givesAContainerHadoopsEnvironment() throws Exception {
        startNode();
        ContainerId id =
                start(Job.script("env; echo SHELL_PID=$$; echo TOKENS=$(cat $HADOOP_TOKEN_FILE_LOCATION); test -d tmp")
                        .env("CONTAINER_ID", "forged"));
        assertThat(exitOf(id).status()).isZero();

        Map<String, String> environment = stdout(id)
                .lines()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        assertThat(environment)
                .containsEntry("CONTAINER_ID", "container_1700000000000_0001_01_000001")
                .containsEntry("NM_HOST", "worker")
                .containsEntry("NM_PORT", "4711")
                .containsEntry("NM_HTTP_PORT", "8042")
                .containsEntry("USER", "ada")
                .containsEntry("LOGNAME", "ada")
                .containsEntry("HOME", "/home/")
                .containsEntry(
                        "PWD", applicationDirectory().resolve(id.toString()).toString())
                .containsEntry("LOCAL_DIRS", applicationDirectory().toString())
                .containsEntry(
                        "LOCAL_USER_DIRS", local().resolve("usercache/ada").toString())
                .containsEntry(
                        "LOG_DIRS",
                        home.resolve("logs/" + Job.APPLICATION + "/" + id).toString())
                .containsEntry("NM_AUX_SERVICE_shuffle", "AAA0+g==")
                .containsEntry("JVM_PID", environment.get("SHELL_PID"))
                .containsEntry("TOKENS", "HDTS")
                .containsKeys("JAVA_HOME", "PATH", "MALLOC_ARENA_MAX");
    }

    @Test
    void inheritsOnlyWhatIsWhitelisted() throws Exception {
        startNode(NM + "env-whitelist=PATH");
        assertThat(output(Job.script("echo ${JAVA_HOME:-none} $PATH").env("PATH", "$PATH:/mine")))
                .isEqualTo("none " + System.getenv("PATH") + ":/mine");
    }

    @Test
    void addsTheOperatorsVariables() throws Exception {
        startNode(NM + "admin-env=A=1,B=$PATH", NM + "admin-env.C=x,y", NM + "force.path=/first");
        assertThat(output(Job.script("echo $A $B $C ${PATH%%:*}").env("A", "0")))
                .isEqualTo("0:1 " + System.getenv("PATH") + " x,y /first");
    }

    @Test
    void expandsPlaceholdersAndOrdersVariablesByReference() throws Exception {
        startNode();
        Job job = Job.script("echo $A $OPENS $LOOP")
                .env("A", "{{M}}<CPS>a")
                .env("M", "${Z}<CPS>m")
                .env("Z", "$NM_HOST")
                .env("OPENS", "<ADD_OPENS>")
                .env("LOOP", "${POOL}l")
                .env("POOL", "$LOOP");
        assertThat(output(job))
                .startsWith("worker:m:a --add-opens=java.base/java.lang=ALL-UNNAMED --add-exports")
                .endsWith(" l");
    }

    @Test
    void parsesTheCommandTwice() throws Exception {
        startNode();
        assertThat(output(Job.raw("X=inner; printf '%s|' $WORDS \\$X '$WORDS' ><LOG_DIR>/stdout")
                        .env("WORDS", "a b")))
                .isEqualTo("a|b|inner|a b|");
    }

    @Test
    void keepsAUserNameAsText() throws Exception {
        startNode();
        String user = "o'neil $(touch pwned)\"";
        assertThat(output(Job.script("echo \"$USER\"; test ! -e pwned").of(user, 1)))
                .isEqualTo(user);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "../../etc"})
    void refusesAUserNameThatIsAPath(String user) throws Exception {
        startNode();
        assertThatThrownBy(() -> start(Job.script("true").of(user, 1)))
                .hasMessageContaining("cannot be the name of a directory");
    }

    @Test
    void namesAVariableThatNoShellCanSet() throws Exception {
        startNode();
        assertThat(run(Job.script("true").env("a.b", "c")).diagnostics())
                .contains("'a.b' cannot be the name of an environment variable");
    }

    @Test
    void reportsAFailureWithTheEndOfStandardError() throws Exception {
        startNode(NM + "container.stderr.tail.bytes=12");
        assertThat(run(Job.script("echo the beginning and the end >&2; exit 3")))
                .isEqualTo(new Exit(
                        3, "Container exited with a non-zero exit code 3.\nLast 12 bytes of stderr:\nand the end"));
    }

    @Test
    void reportsErrorsThatWereNotRedirected() throws Exception {
        startNode();
        Exit exit = run(Job.raw("no-such-program"));
        assertThat(exit.status()).isEqualTo(127);
        assertThat(exit.diagnostics()).contains("prelaunch.err", "no-such-program: command not found");
    }

    @Test
    void retriesInPlaceAsOftenAsAsked() throws Exception {
        startNode(NM + "container-retry-minimum-interval-ms=0");
        String script = "echo run >>count; wc -l <count; exit 9";
        ContainerId retried =
                start(Job.script(script).retries(new RetryContext(2, Set.of(9), Duration.ZERO, Duration.ZERO)));
        ContainerId otherCode =
                start(Job.script(script).retries(new RetryContext(2, Set.of(8), Duration.ZERO, Duration.ZERO)));

        assertThat(exitOf(retried).status()).isEqualTo(9);
        assertThat(stdout(retried)).isEqualTo("3");
        assertThat(exitOf(otherCode).status()).isEqualTo(9);
        assertThat(stdout(otherCode)).isEqualTo("1");
    }

    @Test
    void refusesAnUnknownServiceAndASecondStart() throws Exception {
        startNode();
        assertThatThrownBy(() -> start(Job.script("true").service("nonesuch")))
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.kind()).isEqualTo(Kind.UNKNOWN_SERVICE));

        Launch launch = Job.script("true").service("shuffle").launch(7);
        assertThat(ports.manager.start(launch)).containsOnlyKeys("shuffle");
        assertThatThrownBy(() -> ports.manager.start(launch)).hasMessageContaining("already");
    }
}
