package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.resourcemanager.client.Requester.Channel;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ApplicationControlTest extends ClientFixture {
    @ParameterizedTest(name = "lists on: {0}, administrators: {1}; {2} over {3}: {4}")
    @CsvSource(textBlock = """
            false, *,            eve,  RPC,         true
            false, *,            eve,  HTTP,        false
            false, *,            ann,  HTTP,        true
            false, *,            max,  HTTP,        true
            false, *,            yarn, HTTP,        true
            false, *,            eve,  ADMIN_TOKEN, true
            false, ' operators', olga, HTTP,        true
            true,  *,            eve,  RPC,         true
            true,  *,            eve,  HTTP,        false
            true,  ' operators', olga, RPC,         true
            true,  ' operators', max,  RPC,         true
            true,  ' operators', yarn, RPC,         true
            true,  ' operators', vic,  HTTP,        false
            true,  ' operators', vic,  RPC,         false
            """)
    void whoMayKill(boolean areListsOn, String administrators, String user, Channel channel, boolean may)
            throws IOException {
        start(Map.of("yarn.acl.enable", "" + areListsOn, "yarn.admin.acl", administrators));
        ApplicationId id = submit(ANN, "");
        Requester requester = by(user, channel);

        assertThat(services.access().may(requester, Right.MODIFY, id)).isEqualTo(may);
        if (may) {
            assertThat(services.control().kill(requester, id, "Enough.").diagnostics())
                    .isEqualTo("Enough.");
        } else {
            assertRefused(
                    Fault.ACCESS_DENIED,
                    "User " + user,
                    () -> services.control().kill(requester, id, ""));
        }

        assertThat(report(id).state().isFinal()).isEqualTo(may);
        assertThat(audit()).last().isEqualTo(user + " kill " + id + (may ? " done" : " refused"));
    }

    @ParameterizedTest
    @EnumSource
    void anUnknownApplicationIsSaidToBeSoOverEveryChannel(Channel channel) throws IOException {
        start(Map.of());
        ApplicationId id = newId();

        assertRefused(
                Fault.UNKNOWN_APPLICATION,
                id.toString(),
                () -> services.control().move(by("eve", channel), id, "default"));
    }

    @Test
    void aChangeIsAnsweredOnlyOnceItIsStoredAndSoIsItsRepeat() throws IOException {
        start(Map.of());
        ApplicationId id = submit(ANN, "");

        stored.isFull = true;
        assertRefused(
                Fault.UNAVAILABLE,
                "a crash would undo it",
                () -> services.control().kill(ANN, id, ""));
        assertRefused(
                Fault.UNAVAILABLE,
                "a crash would undo it",
                () -> services.control().kill(ANN, id, ""));
        stored.isFull = false;
        services.control().kill(ANN, id, "");

        assertThat(stored.entries).containsKey("ended/" + id);
    }

    @Test
    void aChangeReturnsWhatWasGrantedAndLeavesAnEndedApplicationAlone() throws IOException {
        start(Map.of("yarn.cluster.max-application-priority", "5"));
        ApplicationId id = submit(ANN, "");
        long deadline = Instant.parse("2090-01-01T00:00:00Z").toEpochMilli();

        assertThat(services.control().prioritise(ANN, id, 9).priority()).isEqualTo(5);
        assertThat(services.control().expireAt(ANN, id, deadline).expiresAt()).isEqualTo(deadline);
        services.control().kill(ANN, id, "");

        assertThat(services.control().prioritise(ANN, id, 1).priority()).isEqualTo(5);
        assertThat(services.control().expireAt(ANN, id, deadline + 1).expiresAt())
                .isEqualTo(deadline);
    }

    @Test
    void administrationIsForTheListedUsersAndGroupsEvenWhileListsAreOffAndIsAudited() throws IOException {
        start(Map.of("yarn.admin.acl", "root operators"));

        assertThat(services.access().asAdministrator(rpc("yarn"), "refresh", () -> "done"))
                .isEqualTo("done");
        assertThat(groupLookups).isEmpty();
        assertThat(services.access().asAdministrator(rpc("olga"), "refresh", () -> "done"))
                .isEqualTo("done");
        assertRefused(
                Fault.ACCESS_DENIED,
                "ann may not refresh",
                () -> services.access().asAdministrator(ANN, "refresh", () -> "done"));

        assertThat(audit()).containsExactly("yarn refresh  done", "olga refresh  done", "ann refresh  refused");
    }

    @Test
    void accessListsAreBoundedTogether() {
        User ann = User.named("ann");
        String half = "a".repeat(8192);

        assertThat(Ownership.parse(ann, half, half).viewers().users()).containsExactly(half);
        assertRefused(
                Fault.INVALID_REQUEST, "16384 characters, not 16385", () -> Ownership.parse(ann, half, half + "a"));
    }

    @Test
    void whileListsAreOffOnlyASubmissionLooksUpGroupsOverRpc() throws IOException {
        start(Map.of());
        ApplicationId id = submit(ANN, "");

        services.applications().attempts(rpc("bob"), id);
        services.control().kill(rpc("bob"), id, "");

        assertThat(groupLookups).containsExactly("ann");
    }
}
