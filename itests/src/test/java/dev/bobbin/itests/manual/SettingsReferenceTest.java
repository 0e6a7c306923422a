package dev.bobbin.itests.manual;

import static dev.bobbin.itests.manual.StringFlow.UNKNOWN;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.KnownProperty;
import dev.bobbin.config.KnownProperty.Treatment;
import dev.bobbin.config.PropertyTable;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Holds the names in {@code docs/settings.md} and in the {@link PropertyTable} against the compiled classes of all modules. The code reads a name if that can
 * reach a getter of {@link Settings} or of Hadoop's configuration. One that passes through a collection on its way cannot be
 * traced, so a constant that is a whole name counts too. Defaults and meanings are not checked.
 */
class SettingsReferenceTest {
    private static final String NAME = "(yarn|bobbin|hadoop|mapreduce|ipc|ssl|net|fs|security)(\\.[\\w*-]+)+";
    private static final String PLACEHOLDER = "\\b[A-Z]+\\b";
    private static final String OF_HADOOP = "(?s)(## Read by Hadoop's libraries.*?\n)(?=## )";
    private static final String OF_REFUSED = "(?s)(## Settings that stop the start.*?\n)(?=## )";
    private static final String OF_RENAMED = "(?s)(## Older names.*?\n)(?=## )";

    /** Tracing joins every daemon with every address, and Capacity's root with every name. */
    private static final String ARTEFACTS = "yarn\\.nodemanager\\.(admin|scheduler|resource-tracker)\\.address.*"
            + "|yarn\\.nodemanager\\.(webapp\\.)?address\\.\\*"
            + "|yarn\\.scheduler\\.capacity\\.root\\..*\\*";

    /** Parts of names that are put together, or searched for, in ways that tracing does not follow. */
    private static final List<String> UNTRACED_PARTS = List.of(
            ".bind-host",
            ".hostname",
            ".webapp.https.",
            ".webapp.spnego-keytab-file",
            "yarn.nodemanager.admin-env.",
            "yarn.nodemanager.resource-type.",
            "yarn.resourcemanager.proxyuser.");

    private static final String REFERENCE = Page.SETTINGS.prose();

    private static Set<String> constants;

    /** With {@link StringFlow#UNKNOWN} for each part that only a running daemon knows. */
    private static List<String> read;

    @BeforeAll
    static void traceTheProduct() throws IOException {
        StringFlow flow = new StringFlow(classFiles());
        constants = flow.constants();
        read = flow.firstArguments(SettingsReferenceTest::isGetter).stream()
                // Only Capacity puts a name behind a prefix that it has worked out at run time.
                .map(name -> name.replaceFirst("^\\*(?=[a-z])", "yarn.scheduler.capacity.*."))
                // A walk of the queue tree gives paths of several parts, and QUEUE stands for them all.
                .map(name -> name.replaceFirst("^(yarn\\.scheduler\\.capacity\\.).+(\\.queues)$", "$1*$2"))
                .filter(name -> name.matches(NAME) && !name.matches(ARTEFACTS))
                .sorted()
                .toList();
    }

    @Test
    void listsEverySettingThatIsRead() {
        List<String> listed = listedIn(REFERENCE);

        assertThat(read).contains("bobbin.state-dir", "yarn.scheduler.capacity.*.maximum-capacity");
        assertThat(read.stream().filter(name -> listed.stream().noneMatch(entry -> covers(entry, name))))
                .as("settings that the code reads, and docs/settings.md does not list")
                .isEmpty();
    }

    @Test
    void mentionsEveryWholeNameOfHadoopsInTheCode() {
        List<String> listed = listedIn(REFERENCE);

        assertThat(constants.stream()
                        .filter(text -> text.matches("(yarn|hadoop|security)(\\.[a-z][\\w-]*){2,}"))
                        .filter(name -> !REFERENCE.contains("`" + name))
                        .filter(name -> listed.stream().noneMatch(entry -> covers(entry, name))))
                .as("names in the code that docs/settings.md does not mention")
                .isEmpty();
    }

    @Test
    void listsNoSettingThatIsNotRead() {
        assertThat(listedIn(REFERENCE.replaceFirst(OF_HADOOP, "").replaceFirst(OF_REFUSED, "")).stream()
                        .filter(entry -> !isRead(entry)))
                .as("settings that docs/settings.md lists, and the code does not read")
                .isEmpty();
    }

    @Test
    void whatIsListedIsHonouredInTheTableOfProperties() {
        List<String> refused = listedIn(Page.matches(OF_REFUSED, REFERENCE).get(0));
        String own = REFERENCE
                .replaceFirst(OF_HADOOP, "")
                .replaceFirst(OF_REFUSED, "")
                .replaceFirst(OF_RENAMED, "");

        assertThat(listedIn(own))
                .filteredOn(entry -> !refused.contains(entry) && !hasTreatment(entry, Treatment.HONOURED))
                .as("settings that need the row 'NAME | honoured' in properties.txt of bundles/config")
                .isEmpty();
        assertThat(rows(Treatment.REFUSED).map(KnownProperty::name)).containsExactlyInAnyOrderElementsOf(refused);
    }

    @Test
    void whatTheTableHonoursIsRead() {
        assertThat(rows(Treatment.HONOURED)
                        .filter(row -> !row.terms().contains("library"))
                        .map(KnownProperty::name)
                        .filter(name -> !isRead(name)))
                .as("settings that properties.txt calls honoured, and the code does not read")
                .isEmpty();
    }

    private static boolean hasTreatment(String name, Treatment treatment) {
        return PropertyTable.find(name)
                .filter(row -> row.treatment() == treatment)
                .isPresent();
    }

    private static Stream<KnownProperty> rows(Treatment treatment) {
        return PropertyTable.rows().stream().filter(row -> row.treatment() == treatment);
    }

    /** Hadoop's files of defaults leave out the names that have a part of the site's own. */
    @Test
    void hadoopKnowsTheSettingsThatAreLeftToIt() {
        Set<String> known = new YarnConfiguration() {
            Set<String> names() {
                setAllowNullValueProperties(true);
                return getProps().stringPropertyNames();
            }
        }.names();

        assertThat(listedIn(Page.matches(OF_HADOOP, REFERENCE).get(0)))
                .filteredOn(entry -> !entry.contains("GATEWAY"))
                .isNotEmpty()
                .isSubsetOf(known);
    }

    @ParameterizedTest
    @MethodSource("dev.bobbin.itests.manual.Page#all")
    void noPageCutsANameShort(Page page) {
        assertThat(Page.codeIn(page.prose()))
                .filteredOn(code -> code.matches("\\.[a-z]+[._-][\\w.=-]+") && !code.equals(".tar.gz"))
                .isEmpty();
    }

    /** The names in the first column of each table of settings. */
    private static List<String> listedIn(String text) {
        return Page.matches("(?m)^\\| Setting \\|.*\n((?:\\|.*\n)+)", text).stream()
                .flatMap(rows -> Page.matches("(?m)^\\|([^|]*)", rows).stream())
                .flatMap(cell -> Page.codeIn(cell).stream())
                .toList();
    }

    /** Either may be the more general: the entry by a placeholder, or the name by an unknown part. */
    private static boolean covers(String entry, String name) {
        return name.matches(pattern(entry, PLACEHOLDER, "[^.]+")) || entry.matches(withUnknownParts(name));
    }

    private static boolean isRead(String entry) {
        return constants.contains(entry)
                || UNTRACED_PARTS.stream().anyMatch(part -> entry.contains(part) && constants.contains(part))
                || read.stream().anyMatch(name -> standsFor(name, entry));
    }

    /** What the entry has in the place of an unknown part must be a placeholder, or a word that the code has. */
    private static boolean standsFor(String name, String entry) {
        Matcher parts = Pattern.compile(withUnknownParts(name)).matcher(entry);
        return parts.matches()
                && IntStream.rangeClosed(1, parts.groupCount())
                        .mapToObj(parts::group)
                        .allMatch(part -> part.matches(PLACEHOLDER)
                                || constants.contains(part)
                                || constants.contains(part.toUpperCase(Locale.ROOT)));
    }

    private static String withUnknownParts(String name) {
        return pattern(name, Pattern.quote(UNKNOWN), "([^.]+)");
    }

    private static String pattern(String text, String gap, String filling) {
        return Stream.of(text.split(gap, -1)).map(Pattern::quote).collect(joining(filling));
    }

    private static boolean isGetter(MethodInsnNode call) {
        return call.desc.startsWith("(Ljava/lang/String;")
                && (call.owner.equals(Type.getInternalName(Settings.class))
                        || (call.owner.matches("org/apache/hadoop/.*Configuration") && call.name.startsWith("get")));
    }

    private static List<byte[]> classFiles() throws IOException {
        List<byte[]> classFiles = new ArrayList<>();
        for (String module : Page.matches("<module>(.*)</module>", Disk.read(Workspace.CHECKOUT.resolve("pom.xml")))) {
            if (Files.exists(Workspace.CHECKOUT.resolve(module + "/src/main/java"))) {
                try (Stream<Path> files = Files.walk(Workspace.CHECKOUT.resolve(module + "/target/classes/dev"))) {
                    for (Path file : files.filter(each -> each.toString().endsWith(".class"))
                            .toList()) {
                        classFiles.add(Files.readAllBytes(file));
                    }
                }
            }
        }
        return classFiles;
    }
}
