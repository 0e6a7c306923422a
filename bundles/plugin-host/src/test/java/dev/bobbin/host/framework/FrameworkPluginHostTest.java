package dev.bobbin.host.framework;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.daemon.Sha256;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginListener;
import dev.bobbin.host.Provenance;
import dev.bobbin.host.TestSigner;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameworkPluginHostTest extends HostFixture {
    @Test
    void findsAnInstalledPluginByNameAndAliasWithinItsKind() throws IOException {
        AvailablePlugin offer = install(bundle("example", "1.0.0", "lottery")).get(0);

        assertThat(offer.origin()).isEqualTo("example@1.0.0");
        assertThat(offer.isBuiltIn()).isFalse();
        assertThat(host.find(PluginKind.SCHEDULER, "lottery")).contains(offer);
        assertThat(host.find(PluginKind.SCHEDULER, "org.example.Old7")).contains(offer);
        assertThat(host.find(PluginKind.RANKER, "lottery")).isEmpty();
    }

    @Test
    void versionsLiveSideBySideAndTheNewestIsFound() throws IOException {
        install(bundle("example", "1.9.0", "lottery"));
        install(bundle("example", "1.10.0", "lottery"));
        install(bundle("example", "1.2.0", "lottery"));

        assertThat(host.offers()).extracting(AvailablePlugin::version).containsExactly("1.10.0", "1.9.0", "1.2.0");
        host.remove("lottery@1.10.0", NO_VETO);
        assertThat(host.find(PluginKind.SCHEDULER, "lottery").map(AvailablePlugin::version))
                .contains("1.9.0");
    }

    @Test
    void aRemovedBundleStaysLoadedWhileItIsRetainedAndCanComeBackMeanwhile() throws IOException {
        Runnable first =
                host.retain(install(bundle("example", "1.0.0", "lottery")).get(0));
        host.remove("lottery", NO_VETO);
        assertThat(host.offers()).isEmpty();
        assertThat(shelved()).isEmpty();
        assertThat(framework.getBundleContext().getBundles()).hasSize(2);

        Runnable second =
                host.retain(install(bundle("example", "1.0.0", "lottery")).get(0));
        first.run();
        assertThat(host.offers()).hasSize(1);

        host.remove("lottery", NO_VETO);
        second.run();
        assertThat(framework.getBundleContext().getBundles()).hasSize(1);
    }

    @Test
    void aJarThatIsTriedOutIsNeverOfferedOrStoredAndOneThatIsInstalledStays() throws IOException {
        byte[] first = jar(bundle("example", "1.0.0", "lottery"));
        host.install(new ByteArrayInputStream(first));
        Function<List<AvailablePlugin>, String> look =
                plugins -> plugins.get(0).version() + " beside " + host.offers().size();

        assertThat(host.tryOut(new ByteArrayInputStream(jar(bundle("example", "2.0.0", "lottery"))), look))
                .isEqualTo("2.0.0 beside 1");
        assertThat(host.tryOut(new ByteArrayInputStream(first), look)).isEqualTo("1.0.0 beside 1");
        assertThatThrownBy(() ->
                        host.tryOut(new ByteArrayInputStream(jar(bundle("example", "2.0.0", "lottery"))), plugins -> {
                            throw new IllegalStateException("refused");
                        }))
                .hasMessage("refused");

        assertThat(shelved()).hasSize(1);
        assertThat(framework.getBundleContext().getBundles()).hasSize(2);
        assertThat(install(bundle("example", "2.0.0", "lottery"))).hasSize(1);
    }

    @Test
    void installsAndRemovalsSurviveARestart() throws Exception {
        install(bundle("kept", "1.0.0", "lottery"));
        install(bundle("dropped", "1.0.0", "dice"));
        host.remove("dropped", NO_VETO);

        stop();
        start();

        assertThat(host.offers()).extracting(AvailablePlugin::name).containsExactly("lottery");
        assertThat(warnings).isEmpty();
    }

    @Test
    void onceSignersAreNamedOnlyTheirJarsAreInstalledOrRestored() throws Exception {
        byte[] signed = TestSigner.VENDOR.sign(jar(bundle("signed", "1.0.0", "lottery")));
        host.install(new ByteArrayInputStream(signed));
        install(bundle("plain", "1.0.0", "dice"));
        stop();
        signers = TestSigner.VENDOR.alone();
        start();

        assertThat(host.offers())
                .singleElement()
                .extracting(AvailablePlugin::jar)
                .isEqualTo(Optional.of(
                        new Provenance(Sha256.of(signed), TestSigner.NAME, TestSigner.VENDOR.fingerprint())));
        assertThat(warnings).singleElement().asString().contains("plain@1.0.0", "is not signed");
        assertThatThrownBy(() -> install(bundle("other", "1.0.0", "coin"))).hasMessageContaining("is not signed");
        assertThatThrownBy(
                        () -> host.tryOut(new ByteArrayInputStream(jar(bundle("other", "1.0.0", "coin"))), List::size))
                .hasMessageContaining("is not signed");
        assertThat(shelved()).hasSize(2);
    }

    @Test
    void aStoredJarThatNoLongerStartsIsReportedAndCanBeRemoved() throws Exception {
        install(bundle("example", "1.0.0", "lottery"));
        stop();
        Files.writeString(shelved().get(0), "damaged");
        start();

        assertThat(warnings).singleElement().asString().contains("bobbin plugin remove example@1.0.0");
        host.remove("example@1.0.0", NO_VETO);
        assertThat(shelved()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Bundle-SymbolicName |                      | not an OSGi bundle
            Bundle-SymbolicName | ../up                | not a valid Bundle-SymbolicName
            Bundle-Version      | 1.0-SNAPSHOT         | not a valid Bundle-Version
            Import-Package      | org.example.absent   | does not resolve: no bundle exports the package org.example.absent.
            Require-Capability  | osgi.ee;filter:="(&(osgi.ee=JavaSE)(version=99))" | needs JavaSE, version=99, and this is Java
            Import-Package      | dev.bobbin.api.plugin;version=9 | newer or another plugin contract than this Bobbin has, with the package dev.bobbin.api.plugin, version>=9
            Export-Package      | dev.bobbin.api.queue | has the header Export-Package
            Offers              | nothing              | offers no plugin
            Offers              | exception            | no licence
            Offers              | two words            | no name for a plugin
            Offers              | fallback             | the kernel's own
            """)
    void aRefusedBundleLeavesNothingBehind(String header, String value, String cause) throws IOException {
        Map<String, String> headers = bundle("example", "1.0.0", "lottery");
        headers.compute(header, (key, old) -> value);

        assertThatThrownBy(() -> install(headers))
                .isInstanceOf(PluginException.class)
                .hasMessageContaining(cause);
        assertNothingInstalled();
    }

    @Test
    void aBundleThatHangsInItsStartHoldsUpNoOtherAndGoesWhenItWakes() throws IOException {
        Semaphore gate = new Semaphore(0);
        framework.getBundleContext().registerService(Semaphore.class, gate, null);

        assertThatThrownBy(() -> install(bundle("example", "1.0.0", "late")))
                .hasMessageContainingAll("did not return", "OfferingActivator.start");
        assertThatThrownBy(() -> install(bundle("example", "1.0.0", "late"))).hasMessageContaining("still stuck");
        install(bundle("other", "1.0.0", "lottery"));
        assertThat(host.remove("lottery", NO_VETO)).hasSize(1);

        gate.release();
        await().until(() -> host.executor().abandoned() == 0);
        assertNothingInstalled();
    }

    @Test
    void listenersHearOfChangesAndMayVetoARemoval() throws IOException {
        List<Integer> counts = new ArrayList<>();
        host.addListener(new PluginListener() {
            @Override
            public void offersChanged() {
                counts.add(host.offers().size());
            }

            @Override
            public Optional<String> veto(AvailablePlugin offer) {
                return Optional.of("it drives a device.")
                        .filter(cause -> offer.name().equals("dice"));
            }
        });
        install(bundle("kept", "1.0.0", "dice"));
        install(bundle("dropped", "1.0.0", "lottery"));

        assertThatThrownBy(() -> host.remove("dice", NO_VETO)).hasMessageContaining("drives a device");
        host.remove("lottery", NO_VETO);
        assertThat(counts).containsExactly(1, 2, 1);
    }

    @Test
    void anUpgradeRetiresAllOlderVersionsButOneAndThoseInUse() throws IOException {
        for (String version : List.of("1.0.0", "1.1.0", "1.9.0", "1.10.0", "3.0.0")) {
            install(bundle("example", version, "lottery"));
        }
        AvailablePlugin upgrade = install(bundle("example", "2.0.0", "lottery")).get(0);

        host.retireOlderVersions(
                upgrade,
                offer -> false,
                offer -> Optional.of("in use").filter(cause -> offer.version().equals("1.1.0")));

        assertThat(host.offers())
                .extracting(AvailablePlugin::version)
                .containsExactly("3.0.0", "2.0.0", "1.10.0", "1.1.0");
    }

    @Test
    void refusesHalfAJar() throws IOException {
        byte[] jar = jar(bundle("example", "1.0.0", "lottery"));

        assertThatThrownBy(() -> host.install(new ByteArrayInputStream(jar, 0, jar.length / 2)))
                .hasMessageContaining("not a whole one");
        assertNothingInstalled();
    }

    @Test
    void stopsReadingAnEndlessJar() throws IOException {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 0;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return length;
            }
        };

        assertThat(catchThrowableOfType(PluginException.class, () -> host.install(endless))
                        .fault())
                .isEqualTo(Fault.TOO_LARGE);
        assertNothingInstalled();
    }

    @Test
    void neverReplacesWhatRuns() throws IOException {
        byte[] jar = jar(bundle("example", "1.0.0", "lottery"));
        List<AvailablePlugin> first = host.install(new ByteArrayInputStream(jar));

        assertThat(host.install(new ByteArrayInputStream(jar))).isEqualTo(first);
        assertThatThrownBy(() -> install(bundle("example", "1.0.0", "dice"))).hasMessageContaining("already installed");
        assertThatThrownBy(() -> install(bundle("other", "2.0.0", "lottery"))).hasMessageContaining("example@1.0.0");
        assertThatThrownBy(() -> install(bundle("other", "2.0.0", "raffles")))
                .hasMessageContaining("a name or an alias");
        assertThat(host.offers()).isEqualTo(first);
        assertThat(shelved()).hasSize(1);
    }

    @Test
    void aVetoOfOneVersionKeepsThemAll() throws IOException {
        install(bundle("example", "1.0.0", "lottery"));
        install(bundle("example", "2.0.0", "lottery"));

        assertThatThrownBy(() -> host.remove(
                        "lottery",
                        offer -> Optional.of("it is busy.")
                                .filter(cause -> offer.version().equals("1.0.0"))))
                .hasMessageContainingAll("example@1.0.0", "it is busy", "@VERSION");
        assertThat(host.offers()).hasSize(2);

        assertThat(host.remove("lottery", NO_VETO)).hasSize(2);
        assertNothingInstalled();
    }

    @Test
    void followsBuiltInPluginsButDoesNotRemoveThem() throws Exception {
        var builtIn = framework
                .getBundleContext()
                .installBundle("shipped", new ByteArrayInputStream(jar(bundle("shipped", "1.0.0", "fifo"))));
        builtIn.start();

        assertThat(host.offers()).singleElement().matches(AvailablePlugin::isBuiltIn);
        assertThatThrownBy(() -> host.remove("fifo", NO_VETO)).hasMessageContaining("came with the distribution");
        builtIn.stop();
        assertThatThrownBy(() -> host.remove("fifo", NO_VETO))
                .hasMessageContaining("No plugin or bundle is called fifo");
    }

    private void assertNothingInstalled() throws IOException {
        assertThat(host.offers()).isEmpty();
        assertThat(framework.getBundleContext().getBundles()).containsExactly(framework);
        assertThat(shelved()).isEmpty();
    }

    private List<Path> shelved() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("plugins-v1"))) {
            return files.toList();
        }
    }
}
