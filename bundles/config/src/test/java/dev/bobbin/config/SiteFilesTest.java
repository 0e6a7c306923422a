package dev.bobbin.config;

import static dev.bobbin.config.SameAsHadoopTest.document;
import static dev.bobbin.config.SameAsHadoopTest.property;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFilesTest {
    @TempDir
    Path directory;

    private void write(String name, String text) throws IOException {
        Files.writeString(directory.resolve(name), text);
    }

    private List<String> faults() {
        return catchThrowableOfType(ConfigurationException.class, () -> Configuration.load(directory))
                .faults();
    }

    @Test
    void reportsEveryFaultWithFileAndLine() throws IOException {
        write("core-site.xml", "<configuration>\n<property>\n</configuration>");
        write("hdfs-site.xml", "");
        write("yarn-site.xml", document(property("yarn.resourcemanager.address", "rm:http")));
        assertThat(faults())
                .satisfiesExactly(
                        fault -> assertThat(fault)
                                .startsWith("core-site.xml:3: malformed XML")
                                .contains("property"),
                        fault -> assertThat(fault).startsWith("hdfs-site.xml:1: malformed XML"),
                        fault -> assertThat(fault)
                                .isEqualTo(
                                        "yarn-site.xml:2: yarn.resourcemanager.address: 'rm:http' is not of the form host:port"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<xi:include href='yarn-site.xml'/> | includes itself",
                "<xi:include href='gone.xml'/> | yarn-site.xml:2: the included file gone.xml does not exist",
                "<xi:include href='gone.xml'><xi:fallback><xi:include href='too.xml'/></xi:fallback></xi:include> | too.xml does not exist",
                "<xi:include href='unknown://127.0.0.1/a.xml'/> | only local files",
                "<xi:include href='.'/> | neither a file",
                "<xi:include/> | needs an href",
                "<property name='a' value='${b}'/><property name='b' value='${a}'/> | in a circle"
            })
    void refuses(String body, String cause) throws IOException {
        write("yarn-site.xml", document(body));
        assertThat(faults().get(0)).contains(cause);
    }

    @Test
    void readsNoExternalEntity() throws IOException {
        write("secret", "hidden");
        write(
                "yarn-site.xml",
                "<!DOCTYPE configuration [<!ENTITY s SYSTEM '"
                        + directory.resolve("secret").toUri() + "'>]>" + document(property("a", "&s;")));
        assertThat(faults())
                .singleElement()
                .asString()
                .contains("external entity")
                .doesNotContain("hidden");
    }

    @Test
    void refusesWhatMultipliesWithoutBound() throws IOException {
        for (int level = 0; level < 20; level++) {
            write(
                    level + ".xml",
                    document(("<xi:include href='" + (level + 1) + ".xml'><xi:fallback/></xi:include>").repeat(2)));
        }
        write("core-site.xml", document("<xi:include href='0.xml'/>"));
        write("yarn-site.xml", document(property("a", "x".repeat(1 << 20)) + property("b", "${a}".repeat(100))));
        assertThat(faults())
                .satisfiesExactly(
                        fault -> assertThat(fault).contains("256 files"),
                        fault -> assertThat(fault).contains("b: variables expand to more than"));
    }

    @Test
    void warnsOfWhatHadoopDropsSilently() throws IOException {
        write("core-site.xml", document("<property name='a' value='1' final='true'/>"));
        write(
                "yarn-site.xml",
                document(property("a", "2") + property("b", "1") + property("b", "2")
                        + "<property><name>c</name><vaule>1</vaule></property>\n" + property("d", "/data\u00a0")));
        assertThat(Configuration.load(directory).warnings())
                .containsExactlyInAnyOrder(
                        "yarn-site.xml:2: a: ignored, because it is final at core-site.xml:2",
                        "yarn-site.xml:4: b: replaces the value at yarn-site.xml:3",
                        "yarn-site.xml:5: the element <vaule> is ignored; did you mean value?",
                        "yarn-site.xml:6: d: has a no-break space, which does not count as white space");
    }

    @Test
    void anEmptyEnvironmentVariableYieldsOnlyToTheColonForm() throws IOException {
        write("yarn-site.xml", document(property("a", "[${env.E:-x}][${env.E-x}]")));
        assertThat(Configuration.load(directory, Map.of("E", "")).settings().text("a"))
                .contains("[x][]");
    }

    @Test
    void aPluginsFileIsReadOnRequestOverTheSiteFiles() throws IOException {
        write("yarn-site.xml", document(property("a", "site") + property("b", "${a}")));
        PluginContext context = Configuration.load(directory).pluginContext(warning -> {});
        assertThat(context.file("own.xml")).isEmpty();
        write("own.xml", document(property("a", "own")));
        assertThat(context.settingsWith("own.xml").text("b")).contains("own");
        assertThat(context.settings().text("b")).contains("site");
    }

    @Test
    void namesAMissingDirectory() {
        assertThatThrownBy(() -> Configuration.load(directory.resolve("gone")))
                .hasMessageEndingWith("gone does not exist");
    }

    @Test
    void writesNothingThatCannotBeReadBack() {
        Path file = directory.resolve("yarn-site.xml");
        assertThatThrownBy(() -> SiteFiles.write(file, Map.of("bell", "\u0007")))
                .hasMessageContaining("bell");
        assertThat(file).doesNotExist();
    }
}
