package dev.bobbin.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.bobbin.itests.rig.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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

    private int compilations;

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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node",
                "plugin-host",
                "daemon",
                "store-sqlite",
                "store-zookeeper",
                "hadoop-node",
                "web-node",
                "client"
            })
    void whatANodeRunsIsNotAboveTheKernel(String bundle) {
        assertThat(Layout.visibleFrom(bundle)).contains(bundle, "api").doesNotContain("kernel");
    }

    @Test
    void aBundleWithoutAPlaceInTheLayout() {
        assertTellsApart(Layout::visibleFrom, "kernel", "unlisted");
    }

    @Test
    void aClassThatUsesABundleAboveItsOwn() {
        assertTellsApart(
                module -> Rules.useOnlyOfTheProduct(module, Set.of("dev.bobbin.daemon")),
                user("dev.bobbin.daemon.Threads"),
                user("dev.bobbin.cluster.Cluster"));
    }

    @ParameterizedTest
    @CsvSource({"Import-Package, dev.bobbin.kernel", "Require-Bundle, dev.bobbin.kernel", "DynamicImport-Package, *"})
    void aManifestThatUsesABundleAboveItsOwn(String header, String value) {
        assertTellsApart(
                manifest -> Rules.importsOnlyOfTheProduct(manifest, Set.of("dev.bobbin.daemon")),
                manifest("Import-Package", "dev.bobbin.daemon;version=\"[1.0,2)\",org.slf4j"),
                manifest(header, value));
    }

    @Test
    void packagesThatUseEachOther() {
        String upper = "package module; public class Upper { module.part.Lower lower; }";

        assertTellsApart(
                Rules::haveNoPackageCycle,
                module(upper, "package module.part; public class Lower {}"),
                module(upper, "package module.part; public class Lower { module.Upper upper; }"));
    }

    @Test
    void anEdgeThatHoldsTheWritersLoop() {
        assertTellsApart(Rules::useNoClusterLoop, user("dev.bobbin.cluster.Cluster"), user(Rules.CLUSTER_LOOP));
    }

    @Test
    void anEdgeThatReadsTheLedger() {
        assertTellsApart(
                Rules::useNoKernelInternals,
                user("dev.bobbin.kernel.protocol.Grant"),
                user("dev.bobbin.kernel.ledger.Ledger"));
    }

    @Test
    void jettyOutsideTheWebBundles() {
        assertTellsApart(
                Rules::useNoJetty, user("dev.bobbin.client.Transport"), user("org.eclipse.jetty.server.Server"));
    }

    @ParameterizedTest
    @CsvSource({
        "org.osgi.framework.BundleContext, getServiceReference",
        "org.osgi.framework.BundleContext, getAllServiceReferences",
        "org.osgi.framework.BundleContext, getService",
        "org.osgi.service.component.ComponentContext, locateService",
        "org.osgi.util.tracker.ServiceTracker, open"
    })
    void aServiceThatIsLookedUp(String type, String method) {
        JavaClasses innocent = caller("org.osgi.framework.BundleContext", "getBundles", "used.%s()");

        assertTellsApart(Rules::lookUpNoService, innocent, caller(type, method, "used.%s()"));
        assertTellsApart(Rules::lookUpNoService, innocent, caller(type, method, "Runnable later = used::%s"));
    }

    @Test
    void twoClassesOfOneNameOrTwoModulesWithOnePackage() {
        JavaClasses first = module("package module.a; class Store { class Entry {} }");
        List<JavaClasses> apart = List.of(first, module("package module.b; class Queue { class Entry {} }"));

        assertTellsApart(Rules::shareNoClassName, apart, List.of(first, module("package module.b; class Store {}")));
        assertTellsApart(Rules::shareNoPackage, apart, List.of(first, module("package module.a; class Queue {}")));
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
        return new ClassFileImporter().importPath(compile(declaration(type, ""), creation(type)));
    }

    /** A module whose one class creates an instance of a type from elsewhere. */
    private JavaClasses user(String type) {
        return module(declaration(type, ""), creation(type));
    }

    /** A module whose one class has a statement with a method of a type from elsewhere. */
    private JavaClasses caller(String type, String method, String statement) {
        return module(
                declaration(type, "public void %s() {}".formatted(method)),
                "package module; class User { void use(%s used) { %s; } }"
                        .formatted(type, statement.formatted(method)));
    }

    private static String creation(String type) {
        return "package module; class User { Object used = new %s(); }".formatted(type);
    }

    private static String declaration(String type, String body) {
        int dot = type.lastIndexOf('.');
        return "package %s; public class %s { %s }".formatted(type.substring(0, dot), type.substring(dot + 1), body);
    }

    /** Of the sources, those in and below the package {@code module}. */
    private JavaClasses module(String... sources) {
        return new ClassFileImporter().importPath(compile(sources).resolve("module"));
    }

    private Path compile(String... sources) {
        Path root = folder.resolve(String.valueOf(compilations++));
        List<String> arguments = new ArrayList<>(List.of("-cp", root.toString(), "-d", root.toString()));
        for (String source : sources) {
            String name = source.replaceFirst(".*?class (\\w+).*", "$1");
            arguments.add(Disk.write(root.resolve(name + ".java"), source).toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        return root;
    }
}
