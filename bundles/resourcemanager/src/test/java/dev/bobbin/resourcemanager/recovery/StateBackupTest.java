package dev.bobbin.resourcemanager.recovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.MortalStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateBackupTest {
    @TempDir
    Path state;

    private final MortalStore store = new MortalStore();

    private void put(String key, String value) {
        store.entries.put(key, value.getBytes(UTF_8));
    }

    /** Makes a backup, and then changes all that is in it. */
    private Path outdatedBackup() throws IOException {
        Map.of("epoch", "3", "live/a", "early", "custody", "there").forEach(this::put);
        Files.writeString(state.resolve("labels.properties"), "early");
        Files.writeString(Files.createDirectories(state.resolve("plugins-v1")).resolve("early.jar"), "early");
        Path backup = new StateBackup(store, state).write();
        Map.of("epoch", "7", "live/a", "late", "live/b", "late", "custody", "here")
                .forEach(this::put);
        Files.writeString(state.resolve("labels.properties"), "late");
        Files.move(state.resolve("plugins-v1/early.jar"), state.resolve("plugins-v1/late.jar"));
        return backup;
    }

    private void restore(Path backup) throws IOException {
        new StateBackup(store, state).restore(backup, store::step);
    }

    @Test
    void aRestoreBringsAllBackButNoEpochAndNoTermBeginsOnHalfOfOne() throws IOException {
        for (int changes = 1; ; changes++) {
            Path backup = outdatedBackup();
            store.changesUntilCrash = changes;
            Throwable crash = catchThrowable(() -> restore(backup));
            store.changesUntilCrash = Integer.MAX_VALUE;
            if (crash != null) {
                assertThatThrownBy(() -> ApplicationStore.requireWhole(store))
                        .hasMessageContaining("bobbin store restore " + backup);
                restore(backup);
            }
            assertThat(store.entries)
                    .containsOnlyKeys("epoch", "live/a", "custody")
                    .containsEntry("live/a", "early".getBytes(UTF_8))
                    .containsEntry("custody", "here".getBytes(UTF_8));
            assertThat(Epochs.last(store)).isGreaterThan(1000);
            assertThat(state.resolve("labels.properties")).hasContent("early");
            assertThat(state.resolve("plugins-v1").toFile().list()).containsExactly("early.jar");
            if (crash == null) {
                assertThat(changes).isGreaterThan(4);
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                        .isEqualTo("rw-------");
                return;
            }
        }
    }

    @Test
    void aDamagedNameIsRefused() throws IOException {
        Path backup = outdatedBackup();
        Files.writeString(backup, Files.readString(backup, ISO_8859_1).replaceFirst("live/a", "live/c"), ISO_8859_1);
        assertThatThrownBy(() -> restore(backup)).hasMessageContaining("is damaged");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "files/../out",
                "files//tmp/out",
                "files/plugins-v1/../../out.jar",
                "files/store-key",
                "store/custody",
                "out"
            })
    void aMemberThatNoBackupHasChangesNothing(String name) throws IOException {
        Path backup = outdatedBackup();
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(backup))) {
            for (String member : List.of(name, "format")) {
                zip.putNextEntry(new ZipEntry(member));
                zip.write('3');
            }
        }
        assertThatThrownBy(() -> restore(backup)).hasMessageContaining("Nothing has been changed");
        assertThat(store.entries).containsOnlyKeys("epoch", "live/a", "live/b", "custody");
        assertThat(state.resolve("labels.properties")).hasContent("late");
    }

    @Test
    void aStoreIsNotRestoredToAResourceManagerThatKeepsNone() throws IOException {
        Path backup = outdatedBackup();
        assertThatThrownBy(() -> new StateBackup(Store.NONE, state).restore(backup, () -> {}))
                .hasMessageContaining("yarn.resourcemanager.recovery.enabled");
    }

    @Test
    void aBackupThatIsCutShortChangesNothing() throws IOException {
        Path backup = outdatedBackup();
        byte[] whole = Files.readAllBytes(backup);
        for (int length = 0; length < whole.length; length++) {
            Files.write(backup, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> restore(backup)).hasMessageContaining("is damaged");
        }
        assertThat(store.entries).containsOnlyKeys("epoch", "live/a", "live/b", "custody");
    }
}
