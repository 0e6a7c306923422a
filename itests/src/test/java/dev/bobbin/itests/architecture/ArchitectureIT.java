package dev.bobbin.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureIT {
    private static final BuiltModule API = new BuiltModule("bundles/api");
    private static final BuiltModule KERNEL = new BuiltModule("bundles/kernel");
    private static final String HADOOP = "bundles/hadoop";

    static Stream<BuiltModule> policies() {
        return BuiltModule.policies();
    }

    static Stream<BuiltModule> allButHadoop() {
        return BuiltModule.all().filter(module -> !module.name().startsWith(HADOOP));
    }

    static Stream<BuiltModule> hadoopAndItsFragments() {
        return BuiltModule.all().filter(module -> module.name().startsWith(HADOOP));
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

    @Test
    void theKernelNamesNoPolicy() throws IOException {
        Rules.useOnlyWhatTheKernelMay(KERNEL.classes());

        List<String> names = policies()
                .map(policy -> policy.folder().getFileName().toString())
                .toList();
        try (Stream<Path> files = Files.walk(KERNEL.folder().resolve("src/main/java"))) {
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
