package dev.bobbin.admission.tags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.conformance.Conformance;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequiredTagsPluginTest {
    private static final String PREFIX = "bobbin.plugin.required-tags.";
    private static final Map<String, String> SITE =
            Map.of(PREFIX + "tags", "Project, tier", PREFIX + "defaults", "tier=batch");

    @TempDir
    Path conf;

    private TestCluster start(Map<String, String> site) {
        return TestCluster.in(conf, site).use(new RequiredTagsPlugin());
    }

    @Test
    void conforms() throws Exception {
        Conformance.check(new RequiredTagsPlugin(), SITE).requireSound();
    }

    @Test
    void aTagWithoutAValueDoesNotCount() {
        assertThatThrownBy(() -> start(SITE).submit("ann", "default", Set.of("project", "project= ", "projects=x")))
                .hasMessageEndingWith("with the application tag project=VALUE.");
    }

    @Test
    void aDefaultIsAddedOnlyWhereItsTagIsMissingAndOutlastsARestart() {
        TestCluster cluster = start(SITE);
        TestApplication bare = cluster.submit("ann", "default", Set.of("project=x"));
        ApplicationReport whole = cluster.submit("ann", "default", Set.of("project=x", "tier=live"))
                .report();

        cluster.restart();

        assertThat(bare.report().tags()).containsOnly("project=x", "tier=batch");
        assertThat(bare.report().diagnostics()).contains("required-tags amended it", "tier=batch");
        assertThat(whole.tags()).containsOnly("project=x", "tier=live");
        assertThat(whole.diagnostics()).doesNotContain("amended");
    }

    @Test
    void settingsThatSayNothingOrAreMalformedAreNamed() {
        assertThat(start(Map.of()).warnings()).singleElement().asString().contains("accepts everything");
        assertThatThrownBy(() -> start(Map.of(PREFIX + "defaults", "tier")))
                .hasMessageContaining("'tier' is not NAME=VALUE");
    }
}
