package dev.bobbin.store.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.config.AtomicFiles;
import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** One table of keys and values. SQLite checks only its own structure, so each row has a checksum. */
final class SqliteStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);

    private final Path file;
    private final Connection connection;
    private final CommitCounter counter;

    private SqliteStore(Path file, Connection connection) {
        this.file = file;
        this.connection = connection;
        counter = counterOf(file);
    }

    private static CommitCounter counterOf(Path file) {
        return new CommitCounter(file.resolveSibling("commits"));
    }

    /** Those that hold a database. Copied in this order while it is written, they are refused if they lack a commit made before. */
    static List<Path> files(Path file) {
        return List.of(counterOf(file).file(), file, Path.of(file + "-wal"));
    }

    /** The file appears whole, so that an empty one is known to be damaged. */
    static void create(Path file) throws IOException {
        Path draft = file.resolveSibling("draft.db");
        for (Path stale : List.of(
                draft,
                Path.of(draft + "-journal"),
                Path.of(file + "-wal"),
                Path.of(file + "-shm"),
                counterOf(file).file())) {
            Files.deleteIfExists(stale);
        }
        try (Connection connection = connect(draft, new SQLiteConfig());
                Statement sql = connection.createStatement()) {
            sql.execute("CREATE TABLE entries (key TEXT PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL)");
            sql.execute("PRAGMA user_version = " + FORMAT);
        } catch (SQLException e) {
            throw failure("create", file, e);
        }
        AtomicFiles.move(draft, file);
    }

    static Store open(Path file) throws IOException {
        SQLiteConfig reading = new SQLiteConfig();
        reading.setReadOnly(true);
        SQLiteConfig writing = new SQLiteConfig();
        writing.setJournalMode(SQLiteConfig.JournalMode.WAL);
        writing.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        // Submissions hold their users' tokens.
        writing.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        try {
            try (SqliteStore unproven = new SqliteStore(file, connect(file, reading))) {
                unproven.verify();
            }
            return new SqliteStore(file, connect(file, writing));
        } catch (SQLException e) {
            throw failure("open", file, e);
        }
    }

    private static Connection connect(Path file, SQLiteConfig config) throws SQLException {
        return config.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString());
    }

    private void verify() throws IOException, SQLException {
        Store.requireFormat(place(), Integer.parseInt(pragma("user_version")));
        String verdict = pragma("integrity_check(1)");
        if (!verdict.equals("ok")) {
            throw Store.damaged(place(), verdict.replace('\n', ' '));
        }
        read("");
        long lost = counter.read() - commits();
        if (lost > 0) {
            throw Store.damaged(
                    place(),
                    "it lacks its last " + lost
                            + " commits, so its -wal file is damaged or missing (to go on without them, delete "
                            + counter.file() + ")");
        }
    }

    /** They are counted in a field of the header that SQLite leaves to its user, and that changes with the transaction. */
    private long commits() throws SQLException {
        return Integer.toUnsignedLong(Integer.parseInt(pragma("application_id")));
    }

    private String pragma(String name) throws SQLException {
        try (Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery("PRAGMA " + name)) {
            return row.getString(1);
        }
    }

    @Override
    public synchronized SortedMap<String, byte[]> read(String prefix) throws IOException {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        try (PreparedStatement select = connection.prepareStatement(
                "SELECT key, value, checksum FROM entries WHERE substr(key, 1, length(?1)) = ?1")) {
            select.setString(1, prefix);
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    String key = rows.getString(1);
                    byte[] value = Objects.requireNonNullElse(rows.getBytes(2), new byte[0]);
                    if (checksum(key, value) != rows.getLong(3)) {
                        throw Store.damaged(place(), "its entry " + key + " fails its checksum");
                    }
                    entries.put(key, value);
                }
            }
        } catch (SQLException e) {
            throw failure("read", file, e);
        }
        return entries;
    }

    @Override
    public synchronized void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        try (Statement sql = connection.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            try {
                apply(changes);
                int commits = (int) (commits() + 1);
                sql.execute("PRAGMA application_id = " + commits);
                // Later formats have only added keys and components, so this is all that their migration takes.
                sql.execute("PRAGMA user_version = " + FORMAT);
                sql.execute("COMMIT");
                counter.raiseTo(Integer.toUnsignedLong(commits));
            } catch (SQLException e) {
                rollBack(e);
                throw e;
            }
        } catch (SQLException e) {
            throw failure("write", file, e);
        }
    }

    private void apply(Map<String, Optional<byte[]>> changes) throws SQLException {
        try (PreparedStatement put = connection.prepareStatement("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)");
                PreparedStatement remove = connection.prepareStatement("DELETE FROM entries WHERE key = ?")) {
            for (Map.Entry<String, Optional<byte[]>> change : changes.entrySet()) {
                Optional<byte[]> value = change.getValue();
                PreparedStatement statement = value.isPresent() ? put : remove;
                statement.setString(1, change.getKey());
                if (value.isPresent()) {
                    put.setBytes(2, value.get());
                    put.setLong(3, checksum(change.getKey(), value.get()));
                }
                statement.executeUpdate();
            }
        }
    }

    /** After some failures, a full disk among them, SQLite has rolled back by itself and refuses to do so again. */
    private void rollBack(SQLException cause) {
        try (Statement sql = connection.createStatement()) {
            sql.execute("ROLLBACK");
        } catch (SQLException e) {
            cause.addSuppressed(e);
        }
    }

    private static long checksum(String key, byte[] value) {
        CRC32C sum = new CRC32C();
        sum.update(key.getBytes(UTF_8));
        sum.update(value);
        return sum.getValue();
    }

    private static IOException failure(String action, Path file, SQLException cause) {
        SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(cause.getErrorCode());
        return switch (code) {
            case SQLITE_CORRUPT, SQLITE_NOTADB -> Store.damaged(file.toString(), code.message);
            case SQLITE_FULL -> new IOException("Cannot " + action + " " + file + ": its disk is full.", cause);
            default -> new IOException("Cannot " + action + " " + file + ": " + cause.getMessage(), cause);
        };
    }

    @Override
    public String place() {
        return file.toString();
    }

    @Override
    public synchronized void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.warn("{}", failure("close", file, e).getMessage());
        }
    }
}
