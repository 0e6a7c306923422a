package dev.bobbin.web.rm.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.client.model.NoticeInfo;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NoticesTest {
    private static final Subject ONE = new Subject("scheduler", "mine", "example@1.0.0");
    private static final Subject TWO = new Subject("scheduler", "mine", "example@2.0.0");

    private final List<PolicyEvent> history = new ArrayList<>();

    private void add(Action action, boolean isRefused, Subject subject, Subject previous, String cause) {
        history.add(new PolicyEvent(
                1, action, isRefused, subject, previous, ChangeRequest.by("ann"), cause, Duration.ZERO));
    }

    private void done(Action action, Subject subject) {
        add(action, false, subject, Subject.NONE, "");
    }

    private List<String> notices() {
        return Notices.ofFailures(history, 2).stream().map(NoticeInfo::text).toList();
    }

    @Test
    void aFailureNamesBothVersionsUntilAPolicyOfItsKindIsChosen() {
        add(Action.ROLLBACK, false, ONE, TWO, "It threw");
        done(Action.START, ONE);
        done(Action.USE, new Subject("ranker", "pack", "pack@1"));
        done(Action.REFRESH, Subject.NONE);
        done(Action.REMOVE, new Subject("scheduler", "other", "other@1"));
        add(Action.USE, true, TWO, Subject.NONE, "No");
        assertThat(notices())
                .containsExactly("The scheduler mine 2.0.0 has failed, and mine 1.0.0 has taken over. It threw.");
        assertThat(Notices.ofFailures(history, Duration.ofDays(8).toMillis())).isEmpty();

        done(Action.USE, ONE);
        assertThat(notices()).isEmpty();
    }

    @Test
    void anAdministratorsRollbackIsNoFailure() {
        add(Action.ROLLBACK, false, ONE, TWO, "");
        assertThat(notices()).isEmpty();
    }

    @Test
    void aLeakOrAPluginThatIsReinstatedLeavesNoNotice() {
        add(Action.FAULT, false, new Subject("", "example", "example@1.0.0"), Subject.NONE, "It has left a thread");
        add(Action.START, true, TWO, Subject.NONE, "It is left out");
        assertThat(notices()).singleElement().asString().startsWith("The scheduler mine 2.0.0 did not start");
        done(Action.INSTALL, TWO);
        assertThat(notices()).isEmpty();
    }

    @Test
    void aHarmThatStaysIsToldUntilItIsAccepted() {
        add(Action.FAULT, false, ONE, Subject.NONE, "It leaves room idle.");
        add(Action.PROVE, false, ONE, Subject.NONE, "It did no harm.");
        assertThat(notices())
                .containsExactly("The scheduler mine 1.0.0 has a fault, and stays in use. It leaves room idle.");
        add(Action.ACCEPT, false, ONE, Subject.NONE, "Accepted: idleness");
        assertThat(notices()).isEmpty();
    }

    @Test
    void aRefusedQueueFileIsToldOnceUntilOneIsRead() {
        add(Action.RELOAD, true, Subject.NONE, Subject.NONE, "Line 3");
        add(Action.RELOAD, true, Subject.NONE, Subject.NONE, "Line 4");
        assertThat(notices()).singleElement().asString().contains("queue file was refused", "Line 4");
        done(Action.RELOAD, ONE);
        assertThat(notices()).isEmpty();
    }

    @Test
    void aStoppedRollOutIsToldUntilItsBundleIsChanged() {
        Subject widgets = new Subject("device", "widgets", "widgets@1.0.0");
        add(Action.ROLLBACK, false, new Subject("device", "widgets", ""), widgets, "It offers no device.");
        done(Action.ROLLOUT, widgets);
        done(Action.INSTALL, new Subject("device", "gadgets", "gadgets@1.0.0"));
        assertThat(notices())
                .containsExactly(
                        "The device plugin widgets 1.0.0 has failed, and nothing has taken over. It offers no device.");
        done(Action.REMOVE, widgets);
        assertThat(notices()).isEmpty();
    }
}
