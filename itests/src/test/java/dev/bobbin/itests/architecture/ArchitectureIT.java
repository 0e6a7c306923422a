package dev.bobbin.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import dev.bobbin.itests.rig.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureIT {
    private static final BuiltModule API = BuiltModule.bundle("api");
    private static final String HADOOP = "bundles/hadoop";

    static Stream<BuiltModule> policies() {
        return BuiltModule.policies();
    }

    static Stream<BuiltModule> bundles() {
        return BuiltModule.bundles();
    }

    static Stream<BuiltModule> allButHadoop() {
        return allBut(HADOOP + ".*");
    }

    private static Stream<BuiltModule> allBut(String names) {
        return BuiltModule.all().filter(module -> !module.name().matches(names));
    }

    static Stream<BuiltModule> hadoopAndItsFragments() {
        return BuiltModule.all().filter(module -> module.name().startsWith(HADOOP));
    }

    @ParameterizedTest
    @MethodSource("bundles")
    void aBundleUsesOnlyThoseBelowIt(BuiltModule bundle) throws IOException {
        Set<String> packages = Layout.visibleFrom(bundle.shortName()).stream()
                .map(BuiltModule::bundle)
                .flatMap(BuiltModule::packages)
                .collect(Collectors.toSet());

        Rules.useOnlyOfTheProduct(bundle.classes(), packages);
        Rules.importsOnlyOfTheProduct(bundle.manifest(), packages);
    }

    @Test
    void onlyThePublishedContractHasPackageCycles() {
        check(allBut(API.name()), Rules::haveNoPackageCycle);
    }

    @Test
    void onlyTheResourceManagerCallsIntoTheWritersThread() {
        assertThat(BuiltModule.bundle("cluster").classes().contain(Rules.CLUSTER_LOOP))
                .isTrue();
        check(allBut("bundles/(cluster|resourcemanager)"), Rules::useNoClusterLoop);
    }

    @Test
    void onlyTheClusterSeesInsideTheKernel() {
        check(allBut("bundles/(kernel|cluster)"), Rules::useNoKernelInternals);
    }

    @Test
    void onlyTheWebBundlesSeeJetty() {
        check(allBut("bundles/web.*"), Rules::useNoJetty);
    }

    @Test
    void onlyThePluginHostAndTheLauncherLookUpServices() {
        check(allBut("bundles/plugin-host|runtime"), Rules::lookUpNoService);
    }

    @Test
    void eachClassHasANameOfItsOwn() {
        Rules.shareNoClassName(BuiltModule.all().map(BuiltModule::classes).toList());
    }

    @Test
    void eachPackageLiesInOneModule() {
        Rules.shareNoPackage(BuiltModule.all().map(BuiltModule::classes).toList());
    }

    /** Reports every module that breaks the rule. */
    private static void check(Stream<BuiltModule> modules, Consumer<JavaClasses> rule) {
        assertThat(modules).isNotEmpty().allSatisfy(module -> rule.accept(module.classes()));
    }

    @Test
    void theContractDependsOnTheJdkAlone() throws IOException {
        Rules.useOnlyTheApi(API.classes());
        Rules.importsOnlyTheApi(API.manifest());
    }

    @ParameterizedTest
    @MethodSource("policies")
    void aBuiltInPolicyHasNoPrivileges(BuiltModule policy) throws IOException {
        Rules.useOnlyWhatAPolicyMay(policy.classes());
        Rules.importsOnlyTheApi(policy.manifest());
        Rules.isAComponentThatExportsNothing(policy.manifest());
    }

    @ParameterizedTest
    @ValueSource(strings = {"kernel", "cluster"})
    void theKernelAndTheClusterNameNoPolicy(String name) throws IOException {
        BuiltModule bundle = BuiltModule.bundle(name);
        Rules.useOnlyWhatTheKernelMay(bundle.classes());

        List<String> names = policies().map(BuiltModule::shortName).toList();
        try (Stream<Path> files = Files.walk(bundle.folder().resolve("src/main/java"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> Rules.namesNoPolicy(Disk.read(file), names));
        }
    }

    @ParameterizedTest
    @MethodSource("allButHadoop")
    void onlyOneBundleSeesHadoop(BuiltModule module) throws IOException {
        Rules.useNoHadoop(module.classes());
        Rules.sharesNoHadoopPackage(module.manifest());
        Rules.embedsNoHadoop(module.manifest());
    }

    @ParameterizedTest
    @MethodSource("hadoopAndItsFragments")
    void hadoopIsAProtocolLibrary(BuiltModule module) throws IOException {
        Rules.useNoHadoopDaemon(module.classes());
        Rules.sharesNoHadoopPackage(module.manifest());
        Rules.embedsNoHadoopDaemon(module.manifest());
    }
}
