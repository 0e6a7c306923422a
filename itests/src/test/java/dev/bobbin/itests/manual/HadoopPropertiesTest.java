package dev.bobbin.itests.manual;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.config.KnownProperty;
import dev.bobbin.config.KnownProperty.Treatment;
import dev.bobbin.config.PropertyTable;
import dev.bobbin.itests.rig.Stock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Holds the {@link PropertyTable} against the jars of Hadoop's daemons. */
class HadoopPropertiesTest {
    private static final String SCHEDULERS = "org/apache/hadoop/yarn/server/resourcemanager/scheduler/";
    private static final String CAPACITY = "yarn.scheduler.capacity.";

    /** The constants of Capacity's configuration that are values, or only parts of names. */
    private static final String NO_PROPERTY =
            ".*(_POLICY|_ACL|_PREFIX|_FILE|_REGEX|_CLASSNAME)|DEFAULT_(RESOURCE|INTRA).*"
                    + "|MAPPING_RULE_FORMAT_.*|PATTERN_.*|DOT|ROOT|PREFIX|FIFO_FOR_PENDING_APPS|USER_WEIGHT|USER_SETTINGS"
                    + "|WEIGHT_SUFFIX|M(IN|AX)IMUM_RESOURCE";

    /** Those that only look like one of the above. */
    private static final List<String> PROPERTIES_ALL_THE_SAME = List.of(
            "ORDERING_POLICY",
            "RESERVATION_ADMISSION_POLICY",
            "INTRAQUEUE_PREEMPTION_ORDER_POLICY",
            "AUTO_CREATED_QUEUE_MANAGEMENT_POLICY",
            "MAPPING_RULE_JSON_FILE");

    @Test
    void everyPropertyOfYarnDefaultHasAVerdict() {
        assertThat(defaults().keySet()).hasSizeGreaterThan(600).allMatch(HadoopPropertiesTest::hasVerdict);
    }

    @Test
    void hadoopsDefaultsAreNotRefusedAndGetOneWarning() {
        Map<String, Treatment> unmet = new TreeMap<>();
        defaults()
                .forEach((key, value) -> unmet.put(
                        key,
                        PropertyTable.find(key)
                                .orElseThrow()
                                .treatmentOf(new Setting(key, value, "yarn-default.xml"))));
        unmet.values().removeAll(List.of(Treatment.HONOURED, Treatment.NEEDLESS));

        assertThat(unmet)
                .containsExactly(Map.entry("yarn.nodemanager.resource-plugins.gpu.docker-plugin", Treatment.WARNED));
    }

    @Test
    void everyPropertyOfCapacityHasAVerdict() throws IOException {
        List<String> names = new ArrayList<>();
        constants("capacity/CapacitySchedulerConfiguration").forEach((field, value) -> {
            if (!field.matches(NO_PROPERTY) || PROPERTIES_ALL_THE_SAME.contains(field)) {
                String start = field.startsWith("UNDER_UTILIZED") ? "ordering-policy.priority-utilization." : "root.a.";
                names.add(value.startsWith("yarn.") ? value : CAPACITY + start + value);
            }
        });
        // Hadoop makes these from the names of its rights.
        Stream.of("submit_applications", "administer_queue", "application_max_priority")
                .forEach(right -> names.add(CAPACITY + "root.a.acl_" + right));
        Stream.of("submit", "list", "administer")
                .forEach(right -> names.add(CAPACITY + "root.a.acl_" + right + "_reservations"));

        assertThat(names).hasSizeGreaterThan(80).allMatch(HadoopPropertiesTest::hasVerdict);
    }

    @Test
    void everyPropertyOfFairHasAVerdict() throws IOException {
        assertThat(constants("fair/FairSchedulerConfiguration").values())
                .filteredOn(value -> value.startsWith("yarn.") && !value.endsWith("."))
                .hasSizeGreaterThan(20)
                .allMatch(HadoopPropertiesTest::hasVerdict);
    }

    /** The classes that use a name have a copy of it, since it is a constant. */
    @Test
    void whatIsLeftToHadoopsLibrariesIsUsedByThem() throws IOException {
        StringBuilder code = new StringBuilder();
        try (ZipFile jar = jar("hadoop-yarn-common")) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().contains("/impl/pb/")) {
                    code.append(new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1));
                }
            }
        }
        try (ZipFile jar = jar("hadoop-yarn-server-common")) {
            code.append(new String(bytes(jar, "org/apache/hadoop/yarn/server/api/ServerRMProxy"), ISO_8859_1));
        }
        try (ZipFile jar = jar("hadoop-yarn-api")) {
            code.append(new String(
                    bytes(jar, "org/apache/hadoop/yarn/factory/providers/RecordFactoryProvider"), ISO_8859_1));
        }

        assertThat(PropertyTable.rows())
                .filteredOn(row -> row.terms().contains("library"))
                .extracting(KnownProperty::name)
                .isNotEmpty()
                .allMatch(name -> code.indexOf(name.replace("FORMAT", "%s")) >= 0);
    }

    private static boolean hasVerdict(String name) {
        return PropertyTable.find(name).isPresent();
    }

    private static Map<String, String> defaults() {
        Map<String, String> values = new TreeMap<>();
        new Configuration(false) {
            void read() {
                setAllowNullValueProperties(true);
                addResource("yarn-default.xml");
                getProps()
                        .stringPropertyNames()
                        .forEach(key -> values.put(key, getProps().getProperty(key)));
            }
        }.read();
        // Hadoop's mark for a property without a value.
        values.replaceAll((key, value) -> value.equals("testingforemptydefaultvalue") ? "" : value);
        return values;
    }

    /** The strings of one of the schedulers' classes, by the names of their fields. */
    private static Map<String, String> constants(String name) throws IOException {
        ClassNode type = new ClassNode();
        try (ZipFile jar = jar("hadoop-yarn-server-resourcemanager")) {
            new ClassReader(bytes(jar, SCHEDULERS + name)).accept(type, ClassReader.SKIP_CODE);
        }
        Map<String, String> constants = new TreeMap<>();
        type.fields.stream()
                .filter(field -> field.value instanceof String)
                .forEach(field -> constants.put(field.name, (String) field.value));
        return constants;
    }

    private static byte[] bytes(ZipFile jar, String type) throws IOException {
        return jar.getInputStream(Objects.requireNonNull(jar.getEntry(type + ".class"), type))
                .readAllBytes();
    }

    private static ZipFile jar(String artifact) throws IOException {
        return new ZipFile(Stock.SERVER.jars().stream()
                .filter(path -> path.contains("/" + artifact + "/"))
                .findFirst()
                .orElseThrow());
    }
}
