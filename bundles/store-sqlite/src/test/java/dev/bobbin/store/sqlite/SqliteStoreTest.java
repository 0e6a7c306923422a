package dev.bobbin.store.sqlite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteStoreTest {
    @TempDir
    Path directory;

    private Store open() throws IOException {
        return new SqliteStores().open(directory);
    }

    private Path filled() throws IOException {
        try (Store store = open()) {
            store.commit(Map.of(
                    "a/1",
                    Optional.of("first value".getBytes(UTF_8)),
                    "a/2",
                    Optional.of(new byte[50_000]),
                    "a_%",
                    Optional.of(new byte[0])));
            store.commit(Map.of("a/2", Optional.empty()));
        }
        return directory.resolve("store.db");
    }

    private void assertRefusedAndUntouched(Path file, String cause) throws IOException {
        byte[] before = Files.readAllBytes(file);
        assertThatThrownBy(this::open).hasMessageContainingAll(file.toString(), cause, "left as it is");
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void whatWasCommittedIsReadByPrefixAndByNobodyElse() throws IOException {
        filled();
        try (Store store = open()) {
            assertThat(store.read("a/")).containsOnlyKeys("a/1").containsEntry("a/1", "first value".getBytes(UTF_8));
            assertThat(store.read("a_")).containsOnlyKeys("a_%");
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
                .isEqualTo("rwx------");
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> contents = new HashMap<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                contents.put(file, Files.readString(file, ISO_8859_1));
            }
        }
        return contents;
    }

    private void assertCopied(String... keys) throws IOException {
        Map<Path, String> before = files();
        Store copy = new SqliteStores().copy(directory);
        assertThat(copy.read("")).containsOnlyKeys(keys);
        copy.commit(Map.of("a/1", Optional.empty()));
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void aCopyHasEveryCommitAndChangesNoFileBeTheStoreOpenOrClosed() throws IOException {
        filled();
        assertCopied("a/1", "a_%");
        try (Store store = open()) {
            store.commit(Map.of("b", Optional.of(new byte[1])));
            assertCopied("a/1", "a_%", "b");
        }
    }

    @Test
    void aLaterFormatIsRefused() throws Exception {
        Path file = filled();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement sql = connection.createStatement()) {
            sql.execute("PRAGMA user_version = 5");
        }
        assertRefusedAndUntouched(file, "format 5, from a later version");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anEarlierFormatOpensAndItsFirstCommitKeepsEarlierVersionsOut(int format) throws Exception {
        Path file = filled();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement sql = connection.createStatement()) {
            sql.execute("PRAGMA user_version = " + format);
            try (Store store = open()) {
                assertThat(store.read("a/")).containsOnlyKeys("a/1");
                store.commit(Map.of("b", Optional.of(new byte[1])));
            }
            assertThat(sql.executeQuery("PRAGMA user_version").getInt(1)).isEqualTo(4);
        }
    }

    @Test
    void aChangedValueIsRefused() throws IOException {
        Path file = filled();
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("first value", "first valve"), ISO_8859_1);
        assertRefusedAndUntouched(file, "a/1 fails its checksum");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50, 4096, 6000})
    void aTruncatedFileIsRefused(int length) throws IOException {
        Path file = filled();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
        assertRefusedAndUntouched(file, "is damaged");
    }

    @Test
    void aStoreWhoseLogIsDamagedIsRefusedRatherThanRolledBack(@TempDir Path crashed) throws IOException {
        try (Store store = open()) {
            store.commit(Map.of("epoch", Optional.of(new byte[] {1})));
            store.commit(Map.of("epoch", Optional.of(new byte[] {2})));
            for (String name : List.of("store.db", "store.db-wal", "commits")) {
                Files.copy(directory.resolve(name), crashed.resolve(name));
            }
        }
        byte[] log = Files.readAllBytes(crashed.resolve("store.db-wal"));
        log[log.length - 1] ^= 1;
        Files.write(crashed.resolve("store.db-wal"), log);

        assertThatThrownBy(() -> new SqliteStores().open(crashed))
                .hasMessageContainingAll("lacks its last 1 commits", "left as it is");
        assertThat(crashed.resolve("store.db-wal")).hasBinaryContent(log);
        Files.delete(crashed.resolve("commits"));
        try (Store accepted = new SqliteStores().open(crashed)) {
            assertThat(accepted.read("")).containsEntry("epoch", new byte[] {1});
        }
    }
}
