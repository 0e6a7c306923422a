package dev.bobbin.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.bobbin.itests.rig.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shows that each rule lets one thing pass, and catches another. */
class RulesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dev.bobbin.cluster.Cluster",
                "org.osgi.framework.Bundle",
                "com.fasterxml.jackson.Node",
                "javax.servlet.Filter"
            })
    void aPolicyThatReachesPastTheApi(String type) {
        assertTellsApart(Rules::useOnlyTheApi, user("dev.bobbin.api.view.Node"), user(type));
        assertTellsApart(Rules::useOnlyWhatAPolicyMay, user("dev.bobbin.api.view.Node"), user(type));
    }

    @Test
    void aKernelThatUsesAPolicy() {
        assertTellsApart(
                Rules::useOnlyWhatTheKernelMay, user("dev.bobbin.config.Site"), user("dev.bobbin.scheduler.fair.Fair"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"use(\"a\", \"fair\")", "use(\"org.apache.CapacityScheduler\")"})
    void aKernelThatNamesAPolicy(String source) {
        assertTellsApart(text -> Rules.namesNoPolicy(text, List.of("fair")), "fair(\"a\", fair, \"is fair\")", source);
    }

    @Test
    void hadoopOutsideItsBundle() {
        assertTellsApart(Rules::useNoHadoop, user("dev.bobbin.hadoop.Protocols"), user("org.apache.hadoop.fs.Path"));
    }

    @Test
    void hadoopsOwnTypesForDevicePluginsOrOthersUnderItsName() {
        String device = Rules.DEVICE_PLUGIN_API + ".Device";
        String path = "org.apache.hadoop.fs.Path";

        assertTellsApart(Rules::useNoHadoop, owner(device), user(device));
        assertTellsApart(Rules::useNoHadoop, owner(device), owner(path));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"resourcemanager", "resourcemanager.scheduler", "nodemanager", "scheduler", "federation.store"})
    void theCodeOfHadoopsDaemons(String part) {
        String server = "org.apache.hadoop.yarn.server.";
        assertTellsApart(
                Rules::useNoHadoopDaemon, user(server + "api.ResourceTracker"), user(server + part + ".Helper"));
    }

    @ParameterizedTest
    @CsvSource({"Import-Package, dev.bobbin.kernel", "Require-Bundle, dev.bobbin.kernel", "DynamicImport-Package, *"})
    void aManifestThatReachesPastTheApi(String header, String value) {
        assertTellsApart(
                Rules::importsOnlyTheApi,
                manifest("Import-Package", "dev.bobbin.api.view;version=\"[1.0,2)\",javax.xml.stream"),
                manifest(header, "dev.bobbin.api.view;version=\"[1.0,2)\"," + value));
    }

    @Test
    void aPolicyThatExportsOrIsNoComponent() {
        Attributes component = manifest("Service-Component", "OSGI-INF/fair.xml");
        Attributes exporter = new Attributes(component);
        exporter.putValue("Export-Package", "dev.bobbin.scheduler.fair");

        assertTellsApart(Rules::isAComponentThatExportsNothing, component, exporter);
        assertTellsApart(Rules::isAComponentThatExportsNothing, component, new Attributes());
    }

    @ParameterizedTest
    @ValueSource(strings = {"Export-Package", "Import-Package"})
    void aSharedHadoopPackage(String header) {
        assertTellsApart(
                Rules::sharesNoHadoopPackage,
                manifest(header, "dev.bobbin.hadoop"),
                manifest(header, "dev.bobbin.hadoop,org.apache.hadoop.fs"));
    }

    @Test
    void embeddedJars() {
        Attributes protocols = manifest("Bundle-ClassPath", ".,lib/hadoop-yarn-server-common-3.5.0.jar");

        assertTellsApart(Rules::embedsNoHadoop, manifest("Bundle-ClassPath", ".,lib/re2j.jar"), protocols);
        assertTellsApart(
                Rules::embedsNoHadoopDaemon,
                protocols,
                manifest("Bundle-ClassPath", ".,lib/hadoop-yarn-server-nodemanager-3.5.0.jar"));
    }

    private static <T> void assertTellsApart(Consumer<T> rule, T innocent, T offender) {
        rule.accept(innocent);
        assertThatThrownBy(() -> rule.accept(offender)).isInstanceOf(AssertionError.class);
    }

    private static Attributes manifest(String header, String value) {
        Attributes manifest = new Attributes();
        manifest.putValue(header, value);
        return manifest;
    }

    /** Like {@link #user}, with the type in the module itself. */
    private JavaClasses owner(String type) {
        user(type);
        return new ClassFileImporter().importPath(folder.resolve(type));
    }

    /** Compiles a module whose one class creates an instance of a type from elsewhere. */
    private JavaClasses user(String type) {
        Path sources = folder.resolve(type);
        int dot = type.lastIndexOf('.');
        String name = type.substring(dot + 1);
        Path used = Disk.write(
                sources.resolve(name + ".java"),
                "package %s; public class %s {}".formatted(type.substring(0, dot), name));
        Path user = Disk.write(
                sources.resolve("User.java"), "package module; class User { Object used = new %s(); }".formatted(type));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-cp",
                                sources.toString(),
                                "-d",
                                sources.toString(),
                                used.toString(),
                                user.toString()))
                .isZero();
        return new ClassFileImporter().importPath(sources.resolve("module"));
    }
}
