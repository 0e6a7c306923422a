package dev.bobbin.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalConfigurationTest {
    private static final String MEMORY = "yarn.nodemanager.resource.memory-mb";

    @TempDir
    Path folder;

    @Test
    void gpusAreDeclaredBesideTheUsersTypesAndGoWithTheirOption() throws IOException {
        Path conf = Files.createDirectories(folder.resolve("conf"));
        SiteFiles.write(conf.resolve("yarn-site.xml"), Map.of("yarn.resource-types", "com.acme/licence"));

        for (int gpus : new int[] {2, 3, 0}) {
            LocalConfiguration.write(new LocalLayout(folder, 1, 21000, gpus), folder);

            Settings settings = Configuration.load(conf, "node1.xml").settings();
            assertThat(settings.integer("bobbin.nodemanager.simulated-gpus", -1))
                    .isEqualTo(gpus);
            assertThat(settings.list("yarn.resource-types")).containsExactly("com.acme/licence", "yarn.io/gpu");
        }
    }

    @Test
    void laysOutPortsAndFoldersOnLoopback() throws IOException {
        Path conf = write(folder.resolve("a & b"), 21000);
        Configuration node = Configuration.load(conf, "node2.xml");

        assertThat(Arrays.stream(Endpoint.values())
                        .map(endpoint -> node.address(endpoint).getPort()))
                .containsExactly(21000, 21001, 21002, 21003, 21004, 21020, 21022);
        assertThat(Endpoint.values())
                .allMatch(endpoint -> node.bindAddress(endpoint).getHostString().equals("127.0.0.1"));
        assertThat(node.settings().text("mapreduce.shuffle.port")).contains("21023");
        assertThat(node.settings().text("yarn.nodemanager.local-dirs")).contains(folder + "/a & b/node2/local");
        assertThat(node.stateDirectory()).isEqualTo(folder.resolve("a & b/state"));
        assertThat(node.resourceTypes().minimum().memory()).isEqualTo(128);
        assertThat(node.resourceTypes().increment().memory()).isEqualTo(128);
        assertThat(node.warnings()).isEmpty();
    }

    @Test
    void keepsEditsWhileAddressesAndTheFolderChange() throws IOException {
        Path conf = write(folder.resolve("old"), 21000);
        Path site = conf.resolve("yarn-site.xml");
        Files.writeString(
                site,
                Files.readString(site)
                        .replace(">4096<", ">1024<")
                        .replace("</configuration>", "<!-- mine --></configuration>"));
        Files.writeString(conf.resolve("capacity-scheduler.xml"), "<configuration/>");
        SiteFiles.write(conf.resolve("node2.xml"), Map.of(MEMORY, "512"));

        conf = write(Files.move(folder.resolve("old"), folder.resolve("new")), 22000);

        assertThat(Configuration.load(conf, "node1.xml").settings().text(MEMORY))
                .contains("1024");
        assertThat(Configuration.load(conf, "node2.xml").settings().text(MEMORY))
                .contains("512");
        assertThat(Configuration.load(conf, "node2.xml").address(Endpoint.NODE).getPort())
                .isEqualTo(22020);
        assertThat(Configuration.load(conf).stateDirectory()).isEqualTo(folder.resolve("new/state"));
        assertThat(conf.resolve("yarn-site.xml"))
                .content()
                .contains("<!-- mine -->")
                .doesNotContain("21000");
        assertThat(conf.resolve("capacity-scheduler.xml")).hasContent("<configuration/>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "ISO-8859-1", "UTF-16"})
    void addsToTheUsersOwnFileAndWhatItIncludes(String encoding) throws IOException {
        SiteFiles.write(folder.resolve("conf/more.xml"), Map.of(MEMORY, "2048"));
        Files.writeString(folder.resolve("conf/yarn-site.xml"), """
                <?xml version="1.0" encoding="%s"?>
                <?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
                <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
                  <xi:include href="more.xml"/>
                  <property name="owner" value="Zoë"/>
                  <property><name> yarn.resourcemanager.address </name><value>far:1</value><final>true</final></property>
                </configuration>
                """.formatted(encoding), Charset.forName(encoding));

        Configuration configuration = Configuration.load(write(folder, 21000));

        assertThat(configuration.settings().text("owner")).contains("Zoë");
        assertThat(configuration.settings().text(MEMORY)).contains("2048");
        assertThat(configuration.settings().text(Endpoint.CLIENT.key())).contains("localhost:21000");
        assertThat(configuration.warnings()).isEmpty();
    }

    @Test
    void filesDoNotGrowFromStartToStart() throws IOException {
        write(folder, 21000);
        long size = Files.size(write(folder, 22000).resolve("yarn-site.xml"));
        write(folder, 23000);

        assertThat(write(folder, 24000).resolve("yarn-site.xml")).hasSize(size);
    }

    @Test
    void aMalformedFileIsReportedAndKept() throws IOException {
        Path site = Files.writeString(
                Files.createDirectory(folder.resolve("conf")).resolve("yarn-site.xml"), "<configuration><property>");

        assertThatThrownBy(() -> write(folder, 21000))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("yarn-site.xml");
        assertThat(site).hasContent("<configuration><property>");
    }

    @Test
    void seedingCopiesOnlyWhatIsMissing() throws IOException {
        LocalLayout layout = new LocalLayout(folder.resolve("cluster"), 1, 21000, 0);
        SiteFiles.write(folder.resolve("seed/yarn-site.xml"), Map.of(MEMORY, "1"));
        SiteFiles.write(folder.resolve("seed/core-site.xml"), Map.of("owner", "ann"));
        SiteFiles.write(layout.conf().resolve("yarn-site.xml"), Map.of(MEMORY, "2"));
        List<String> warnings = new ArrayList<>();

        LocalConfiguration.seed(layout, folder.resolve("seed"), warnings::add);

        assertThat(Configuration.load(layout.conf()).settings().text("owner")).contains("ann");
        assertThat(Configuration.load(layout.conf()).settings().text(MEMORY)).contains("2");
        assertThat(warnings).singleElement().asString().contains("yarn-site.xml");
    }

    private static Path write(Path directory, int basePort) throws IOException {
        LocalLayout layout = new LocalLayout(directory, 2, basePort, 0);
        LocalConfiguration.write(layout, directory);
        return layout.conf();
    }
}
