package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is previewed is what is done. */
class ExactVersionsTest extends PoliciesFixture {
    @BeforeEach
    void useVersionOne() throws IOException {
        host.addScheduler("mine", "1", Planned.named("mine"));
        restart();
        policies.use(SCHEDULER, "mine", ANN);
    }

    private void offerVersionTwo() {
        host.addScheduler("mine", "2", Planned.named("mine"));
    }

    private PolicyVersions versions() {
        return policies.status().versions();
    }

    @Test
    void afterARollbackAPlainNameIsTheSameVersionInAPreviewAShadowAndASwap() throws IOException {
        host.arrives = this::offerVersionTwo;
        policies.install(InputStream.nullInputStream(), ANN);
        assertThat(versions().rollbacks()).extracting(Subject::origin).containsExactly("mine@1");
        PolicySwap back = policies.rollback(Optional.empty(), ANN).get(0);
        assertThat(List.of(back.previousVersion(), back.version())).containsExactly("2", "1");

        SwapPreview preview = policies.trials().previewUse(SCHEDULER, "mine");
        assertThat(preview.candidate().version()).isEqualTo("1");
        assertThat(preview.warnings()).anyMatch(warning -> warning.startsWith("Version 2 was rolled back"));
        assertThat(policies.trials().startShadow(SCHEDULER, "mine").candidate().origin())
                .isEqualTo("mine@1");
        assertThat(policies.use(SCHEDULER, "mine", ANN).version()).isEqualTo("1");
        assertThat(policies.trials().previewUse(SCHEDULER, "mine@2").candidate().version())
                .isEqualTo("2");
    }

    @Test
    void everyChangeIsRefusedOnceItsPreviewIsOutdated() {
        ChangeRequest previewed = new ChangeRequest(
                "bob", "", policies.trials().previewUse(SCHEDULER, "fair").revision());
        policies.use(SCHEDULER, "fifo", previewed);
        offerVersionTwo();

        List<ThrowingCallable> changes = List.of(
                () -> policies.use(SCHEDULER, "fair", previewed),
                () -> policies.rollback(Optional.empty(), previewed),
                () -> policies.refresh(previewed),
                () -> policies.remove("mine@2", previewed),
                () -> policies.install(InputStream.nullInputStream(), previewed));

        changes.forEach(change -> assertThatThrownBy(change).hasMessageContaining("The preview is outdated"));
        assertThat(inForce()).startsWith("fifo on mine");
        assertThat(versions().queueOwner().map(Subject::version)).contains("1");
    }

    @Test
    void anUploadIsRefusedIfASwapComesWhileItArrives() {
        ChangeRequest previewed = new ChangeRequest("bob", "", versions().revision());
        host.arrives = () -> {
            offerVersionTwo();
            policies.use(SCHEDULER, "fifo", ANN);
        };

        assertThatThrownBy(() -> policies.install(InputStream.nullInputStream(), previewed))
                .hasMessageContaining("The preview is outdated");
        assertThat(policies.plugins()).noneMatch(plugin -> plugin.origin().equals("mine@2"));
    }

    @Test
    void aRevisionDoesNotOutlastItsTerm() throws IOException {
        String before = versions().revision();
        restart();
        assertThat(versions().revision()).isNotEqualTo(before);
    }

    @Test
    void thePreviewOfAnUploadNamesWhatItWouldReplaceAndChangesNothing() throws IOException {
        policies.use(SCHEDULER, "fifo", ANN);
        PolicyVersions before = versions();
        offerVersionTwo();

        InstallPreview upgrade = policies.previewInstall(InputStream.nullInputStream());
        host.addScheduler("other", "1", Planned.named("other"));
        InstallPreview addition = policies.previewInstall(InputStream.nullInputStream());

        assertThat(upgrade.replaced()).singleElement().returns("mine@1", plugin -> plugin.origin());
        assertThat(upgrade.effect().orElseThrow().warnings()).isEmpty();
        assertThat(addition.replaced()).isEmpty();
        assertThat(addition.effect()).isEmpty();
        assertThat(versions()).isEqualTo(before);
    }
}
