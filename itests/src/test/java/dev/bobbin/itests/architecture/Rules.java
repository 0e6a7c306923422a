package dev.bobbin.itests.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules, apart from the modules that they apply to. Each throws an {@link AssertionError} if it is broken. */
final class Rules {
    static final String DEVICE_PLUGIN_API = "org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin";
    static final String CLUSTER_LOOP = "dev.bobbin.cluster.ClusterLoop";

    private static final Pattern LOOKUP =
            Pattern.compile("org\\.osgi\\..*\\.(BundleContext\\.get(All)?Service|ComponentContext\\.locateService).*");
    private static final String API = "dev.bobbin.api";
    private static final Set<String> JDK_PACKAGES = ModuleLayer.boot().modules().stream()
            .filter(module -> module.getName().startsWith("java."))
            .flatMap(module -> module.getPackages().stream())
            .collect(Collectors.toSet());

    /** The JDK, and annotations that only the build reads. */
    private static final DescribedPredicate<JavaClass> PLATFORM = describe(
            "the JDK",
            type -> JDK_PACKAGES.contains(type.getPackageName())
                    || resideInAnyPackage(
                                    "org.jspecify.annotations",
                                    "org.osgi.annotation..",
                                    "org.osgi.service.component.annotations")
                            .test(type));

    private Rules() {}

    /** They use the JDK, the contract and one another. */
    static void useOnlyTheApi(JavaClasses module) {
        useOnly(module, API + "..");
    }

    /** A library passes {@link #importsOnlyTheApi} only if the bundle carries its own copy. */
    static void useOnlyWhatAPolicyMay(JavaClasses module) {
        useOnly(
                module,
                API + "..",
                "com.google.gson..",
                "com.google.protobuf..",
                "io.grpc..",
                "org.snakeyaml.engine..",
                "dev.bobbin.device.cdi.spec");
    }

    static void useOnlyWhatTheKernelMay(JavaClasses module) {
        useOnly(module, API + "..", "dev.bobbin.config..", "dev.bobbin.kernel..", "org.slf4j..");
    }

    private static void useOnly(JavaClasses module, String... packages) {
        DescribedPredicate<JavaClass> own = describe(
                "this module",
                type -> module.contain(type.getBaseComponentType().getName()));
        classes()
                .should()
                .onlyDependOnClassesThat(PLATFORM.or(own).or(resideInAnyPackage(packages)))
                .check(module);
    }

    /** A module may declare types of its own under the names that vendors' device plugins are linked to. */
    static void useNoHadoop(JavaClasses module) {
        DescribedPredicate<JavaClass> standIn = describe(
                "this module's own types for device plugins",
                type -> type.getPackageName().equals(DEVICE_PLUGIN_API)
                        && module.contain(type.getBaseComponentType().getName()));
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("org.apache.hadoop..").and(not(standIn)))
                .check(module);
    }

    /** Of YARN's server side, only the protocols and the token keys are allowed. */
    static void useNoHadoopDaemon(JavaClasses module) {
        String server = "org.apache.hadoop.yarn.server";
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage(server + "..")
                        .and(resideOutsideOfPackages(server + ".api..", server + ".security")))
                .check(module);
    }

    /** Of the product's packages, they use only these. */
    static void useOnlyOfTheProduct(JavaClasses module, Set<String> packages) {
        noClasses()
                .should()
                .dependOnClassesThat(describe(
                        "lie in a bundle that this one may not use",
                        type -> isOutside(type.getPackageName(), packages)))
                .check(module);
    }

    static void importsOnlyOfTheProduct(Attributes manifest, Set<String> packages) {
        assertThat(clauses(manifest, "Import-Package"))
                .as("Import-Package")
                .noneMatch(name -> isOutside(name, packages));
        for (String backDoor : List.of("Require-Bundle", "DynamicImport-Package")) {
            assertThat(clauses(manifest, backDoor)).as(backDoor).isEmpty();
        }
    }

    private static boolean isOutside(String name, Set<String> packages) {
        return name.startsWith("dev.bobbin.") && !packages.contains(name);
    }

    static void haveNoPackageCycle(JavaClasses module) {
        slices().matching("(**)").should().beFreeOfCycles().check(module);
    }

    /** Without it, no lambda can be sent to the writer's thread. */
    static void useNoClusterLoop(JavaClasses module) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveFullyQualifiedName(CLUSTER_LOOP)
                .check(module);
    }

    /** The kernel exports these packages for the cluster alone, which Felix does not enforce. */
    static void useNoKernelInternals(JavaClasses module) {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("dev.bobbin.kernel..")
                        .and(resideOutsideOfPackages(
                                "dev.bobbin.kernel", "dev.bobbin.kernel.policy", "dev.bobbin.kernel.protocol")))
                .check(module);
    }

    static void useNoJetty(JavaClasses module) {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.eclipse.jetty..")
                .check(module);
    }

    /** They get what they need by constructor. */
    static void lookUpNoService(JavaClasses module) {
        noClasses()
                .should()
                .accessTargetWhere(describe(
                        "it looks up a service",
                        access ->
                                LOOKUP.matcher(access.getTarget().getFullName()).matches()))
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("org.osgi.util.tracker")
                .check(module);
    }

    /** Nested classes are told apart by the one that they are in. */
    static void shareNoClassName(List<JavaClasses> modules) {
        assertThat(modules.stream()
                        .flatMap(JavaClasses::stream)
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        // Hadoop has named these.
                        .filter(type -> !type.getPackageName().equals(DEVICE_PLUGIN_API))
                        .collect(Collectors.groupingBy(
                                JavaClass::getSimpleName, Collectors.mapping(JavaClass::getName, Collectors.toList())))
                        .values()
                        .stream()
                        .filter(classes -> classes.size() > 1))
                .as("classes of one name")
                .isEmpty();
    }

    /** So that a package tells its bundle. */
    static void shareNoPackage(List<JavaClasses> modules) {
        assertThat(modules.stream()
                        .flatMap(module ->
                                module.stream().map(JavaClass::getPackageName).distinct()))
                .doesNotHaveDuplicates();
    }

    /** No string literal is one of the names, or mentions one of Hadoop's schedulers or calculators. */
    static void namesNoPolicy(String source, List<String> names) {
        assertThat(Pattern.compile("\"(?:\\\\.|[^\"\\\\\n])*+\"")
                        .matcher(source)
                        .results()
                        .map(MatchResult::group))
                .noneMatch(literal -> names.contains(literal.substring(1, literal.length() - 1)))
                .noneMatch(Pattern.compile("(Capacity|Fair|Fifo)Scheduler|ResourceCalculator")
                        .asPredicate());
    }

    static void importsOnlyTheApi(Attributes manifest) {
        assertThat(clauses(manifest, "Import-Package"))
                .allMatch(name -> name.startsWith(API + ".") || JDK_PACKAGES.contains(name));
        for (String backDoor :
                List.of("Require-Bundle", "DynamicImport-Package", "Fragment-Host", "Bundle-ClassPath")) {
            assertThat(clauses(manifest, backDoor)).as(backDoor).isEmpty();
        }
    }

    static void isAComponentThatExportsNothing(Attributes manifest) {
        assertThat(clauses(manifest, "Service-Component"))
                .as("Service-Component")
                .isNotEmpty();
        assertThat(clauses(manifest, "Export-Package")).as("Export-Package").isEmpty();
    }

    static void sharesNoHadoopPackage(Attributes manifest) {
        for (String header : List.of("Export-Package", "Import-Package", "DynamicImport-Package")) {
            assertThat(clauses(manifest, header)).as(header).noneMatch(name -> name.startsWith("org.apache.hadoop"));
        }
    }

    static void embedsNoHadoop(Attributes manifest) {
        assertThat(clauses(manifest, "Bundle-ClassPath")).noneMatch(jar -> jar.contains("hadoop-"));
    }

    static void embedsNoHadoopDaemon(Attributes manifest) {
        assertThat(clauses(manifest, "Bundle-ClassPath"))
                .noneMatch(jar -> jar.contains("hadoop-yarn-server-") && !jar.contains("hadoop-yarn-server-common-"));
    }

    /** The names in an OSGi header, without their attributes and directives. */
    private static List<String> clauses(Attributes manifest, String header) {
        String value = Objects.requireNonNullElse(manifest.getValue(header), "");
        return Stream.of(value.replaceAll("\"[^\"]*\"", "").split("[,;]"))
                .map(String::strip)
                .filter(part -> !part.isEmpty() && !part.contains("="))
                .toList();
    }
}
