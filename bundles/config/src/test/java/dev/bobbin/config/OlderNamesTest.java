package dev.bobbin.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OlderNamesTest {
    @Test
    void theTableIsHadoops() throws ReflectiveOperationException {
        Object context = ((AtomicReference<?>) field(
                        org.apache.hadoop.conf.Configuration.class, new YarnConfiguration(), "deprecationContext"))
                .get();
        Map<String, String> hadoops = new HashMap<>();
        for (var entry : ((Map<?, ?>) field(context.getClass(), context, "deprecatedKeyMap")).entrySet()) {
            Object info = entry.getValue();
            hadoops.put((String) entry.getKey(), String.join(",", (String[]) field(info.getClass(), info, "newKeys")));
        }

        assertThat(OlderNames.CURRENT).containsExactlyInAnyOrderEntriesOf(hadoops);
    }

    @Test
    void bothNamesAreOneProperty(@TempDir Path directory) throws IOException {
        String older = "yarn.resourcemanager.display.per-user-apps";
        String current = "yarn.webapp.filter-entity-list-by-user";
        SiteFiles.write(directory.resolve("core-site.xml"), Map.of(current, "false"));
        SiteFiles.write(directory.resolve("yarn-site.xml"), Map.of(older, "true", "copy", "${" + older + "}"));

        Settings settings = Configuration.load(directory).settings();

        assertThat(settings.text(current)).contains("true");
        assertThat(settings.text("copy")).contains("true");
    }

    private static Object field(Class<?> type, Object owner, String name) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
