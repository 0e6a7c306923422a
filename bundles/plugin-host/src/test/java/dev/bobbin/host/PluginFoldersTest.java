package dev.bobbin.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A "jar" here is the text {@code BUNDLE@VERSION}. */
class PluginFoldersTest implements PluginFolders.Installer {
    @TempDir
    Path conf;

    private final List<AvailablePlugin> offers = new ArrayList<>();
    private final List<String> tried = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private Path folder;
    private PluginFolders folders;

    @Override
    public List<AvailablePlugin> install(InputStream jar, Path file) throws IOException {
        String text = new String(jar.readAllBytes(), UTF_8);
        tried.add(text);
        String[] parts = text.split("@", 2);
        if (parts.length < 2) {
            throw new PluginException(PluginException.Fault.INVALID, "Not a whole jar.");
        }
        AvailablePlugin offer =
                new AvailablePlugin(PluginKind.RANKER, parts[0], Set.of(), parts[0], parts[1], false, null);
        offers.add(offer);
        return List.of(offer);
    }

    @Override
    public void remove(String origin, Path file) {
        offers.removeIf(offer -> offer.origin().equals(origin));
    }

    @BeforeEach
    void start() throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), Map.of("bobbin.state-dir", conf.toString()));
        folder = conf.resolve("plugins");
        folders = new PluginFolders(() -> offers, this, Configuration.load(conf), conf);
        folders.start(warnings::add);
    }

    @Test
    void aJarThatStillGrowsIsLeftAloneAndHalfOfOneReplacesNothing() throws IOException {
        Files.writeString(folder.resolve("a.jar"), "a");
        folders.scan(false, warnings::add);
        Files.writeString(folder.resolve("a.jar.part"), "b@1");
        drop("a.jar", "a@1");
        drop("a.jar", "a");

        assertThat(offers).extracting(AvailablePlugin::origin).containsExactly("a@1");
        assertThat(warnings).singleElement().asString().contains("a.jar", "Not a whole jar");

        drop("a.jar", "a@10");
        assertThat(tried).containsExactly("a@1", "a", "a@10");
    }

    @Test
    void deletingAJarRemovesAllThatCameThroughItButRenamingDoesNot() throws IOException {
        drop("a.jar", "a@1");
        drop("a.jar", "a@10");
        drop("b.jar", "b@1");

        Files.delete(folder.resolve("a.jar"));
        Files.move(folder.resolve("b.jar"), folder.resolve("with space.JAR"));
        settle();
        assertThat(offers).extracting(AvailablePlugin::origin).containsExactly("b@1");

        Files.delete(folder.resolve("with space.JAR"));
        start();
        assertThat(offers).isEmpty();
    }

    @Test
    void aRestartBringsBackNothingThatWasRefusedOrRemovedButATouchDoes() throws IOException {
        drop("a.jar", "a@1");
        drop("bad.jar", "bad");
        offers.clear();
        tried.clear();

        Files.writeString(folder.resolve("new.jar"), "new@1");
        start();
        settle();
        assertThat(tried).containsExactly("new@1");

        Files.setLastModifiedTime(folder.resolve("a.jar"), FileTime.fromMillis(1000));
        settle();
        assertThat(tried).containsExactly("new@1", "a@1");
    }

    @Test
    void aFolderThatHasGoneRemovesNothingAndOneOpenToAllInstallsNothing() throws IOException {
        drop("a.jar", "a@1");
        Path away = Files.move(folder, conf.resolve("away"));
        settle();
        Files.move(away, folder);
        settle();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        drop("b.jar", "b@1");

        assertThat(offers).extracting(AvailablePlugin::origin).containsExactly("a@1");
        assertThat(warnings).hasSize(2).last().asString().contains("everybody may write");
    }

    private void drop(String name, String content) throws IOException {
        Files.writeString(folder.resolve(name), content);
        settle();
    }

    private void settle() {
        for (int look = 0; look < 3; look++) {
            folders.scan(false, warnings::add);
        }
    }
}
