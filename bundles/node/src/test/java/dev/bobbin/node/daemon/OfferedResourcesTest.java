package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.node.device.Inventory;
import dev.bobbin.node.port.DeviceLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OfferedResourcesTest {
    private static final String TYPES = "yarn.resource-types";
    private static final String AMOUNT = "yarn.nodemanager.resource-type.";

    @Test
    void gainsNewTypesAndKeepsEveryAmountThatItHad(@TempDir Path conf) throws IOException {
        Path file = conf.resolve("node-resources.xml");
        SiteFiles.write(file, Map.of(TYPES, "disk", AMOUNT + "disk", "2"));
        OfferedResources offered = new OfferedResources(Configuration.load(conf));

        Files.writeString(file, "<configuration><prop");
        offered.check();
        assertThat(offered(offered)).isEqualTo("memory-mb=8192,vcores=8,disk=2");

        SiteFiles.write(
                file, Map.of(TYPES, "tape,disk", AMOUNT + "disk", "1", AMOUNT + "tape", "5", AMOUNT + "vcores", "2"));
        offered.check();
        assertThat(offered(offered)).isEqualTo("memory-mb=8192,vcores=8,disk=2,tape=5");
    }

    private static String offered(OfferedResources offered) {
        return offered.with(new Inventory(Map.of(), false, Map.of(), List.of(), DeviceLayout.NONE))
                .toString();
    }
}
