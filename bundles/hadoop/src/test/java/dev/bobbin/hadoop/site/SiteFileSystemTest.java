package dev.bobbin.hadoop.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.hadoop.wire.HadoopSettings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.EnumSet;
import java.util.Map;
import java.util.Random;
import javax.tools.ToolProvider;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The site's Hadoop is a second copy of ours, with a connector that only it has. */
class SiteFileSystemTest {
    /** Keeps its files on the local disk, and notes its life in a file. */
    private static final String CONNECTOR = """
            import java.io.*;
            import java.net.URI;
            import org.apache.hadoop.fs.*;
            import org.apache.hadoop.security.UserGroupInformation;

            public class Vault extends RawLocalFileSystem {
                @Override public String getScheme() { return "vault"; }
                @Override public URI getUri() { return URI.create("vault:///"); }

                @Override public void initialize(URI uri, org.apache.hadoop.conf.Configuration hadoop) throws IOException {
                    super.initialize(uri, hadoop);
                    note("opened");
                }

                @Override public FileStatus getFileStatus(Path path) throws IOException {
                    File file = pathToFile(path);
                    if (!file.exists()) { throw new FileNotFoundException(path + " is missing"); }
                    return new FileStatus(file.length(), file.isDirectory(), 1, 0, file.lastModified(), makeQualified(path));
                }

                @Override public void close() throws IOException {
                    super.close();
                    note("closed");
                }

                private void note(String event) throws IOException {
                    UserGroupInformation user = UserGroupInformation.getCurrentUser();
                    try (Writer out = new FileWriter(getConf().get("fs.vault.notes"), true)) {
                        out.write(event + " by " + user.getUserName() + " with " + user.getTokens().size() + " tokens\\n");
                    }
                }
            }
            """;

    @TempDir
    private static java.nio.file.Path folder;

    private static YarnConfiguration hadoop;

    @BeforeAll
    static void install() throws IOException {
        java.nio.file.Path classes = folder.resolve("classes");
        Files.writeString(
                Files.createDirectories(classes.resolve("META-INF/services")).resolve(FileSystem.class.getName()),
                "Vault # A comment\nNotThere\n");
        String source =
                Files.writeString(folder.resolve("Vault.java"), CONNECTOR).toString();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", classes.toString(), source))
                .isZero();
        hadoop = configuration(Map.of(
                "bobbin.hadoop.classpath", classes + ":" + System.getProperty("java.class.path"),
                "fs.vault.notes", folder.resolve("notes").toString(),
                "fs.viewfs.mounttable.all.link./safe", "vault://" + folder));
    }

    private static YarnConfiguration configuration(Map<String, String> site) throws IOException {
        SiteFiles.write(folder.resolve("core-site.xml"), site);
        return HadoopSettings.of(Configuration.load(folder));
    }

    private static Path inVault(String name) {
        return new Path("vault://" + folder + "/" + name);
    }

    @Test
    void aConnectorThatOnlyTheSiteHasWritesListsAndSeeks() throws IOException {
        byte[] content = new byte[300_000];
        new Random(1).nextBytes(content);
        FileSystem files = inVault("").getFileSystem(hadoop);
        try (OutputStream out = files.create(inVault("a 100% #dir/draft"))) {
            out.write(content);
        }
        Path file = inVault("a 100% #dir/final");
        assertThat(files.rename(inVault("a 100% #dir/draft"), file)).isTrue();

        assertThat(files.listStatus(file.getParent()))
                .extracting(FileStatus::getPath)
                .containsExactly(file);
        try (FSDataInputStream in = files.open(file)) {
            in.seek(content.length - 1);
            assertThat(in.read()).isEqualTo(Byte.toUnsignedInt(content[content.length - 1]));
            assertThat(in.read()).isEqualTo(-1);
            in.seek(0);
            assertThat(in.readAllBytes()).isEqualTo(content);
        }
        assertThat(files.delete(file.getParent(), true)).isTrue();
        assertThatThrownBy(() -> files.getFileStatus(file)).isInstanceOf(FileNotFoundException.class);
    }

    @Test
    void itIsOpenedOnceAsItsUserAndClosedWithThem() throws Exception {
        UserGroupInformation ada = UserGroupInformation.createRemoteUser("ada");
        ada.addToken(new Token<>(new byte[1], new byte[1], new Text("kind"), new Text("service")));

        ada.doAs((PrivilegedExceptionAction<Boolean>) () -> {
            FileContext.getFileContext(inVault("").toUri(), hadoop)
                    .create(inVault("log"), EnumSet.of(CreateFlag.CREATE))
                    .close();
            return inVault("").getFileSystem(hadoop).delete(inVault("log"), false);
        });
        FileSystem.closeAllForUGI(ada);

        assertThat(Files.readAllLines(folder.resolve("notes")))
                .filteredOn(line -> line.contains("ada"))
                .containsExactly("opened by ada with 1 tokens", "closed by ada with 1 tokens");
    }

    @Test
    void aMountTableReachesIt() throws IOException {
        Files.writeString(folder.resolve("mounted"), "content");
        Path file = new Path("viewfs://all/safe/mounted");

        try (FSDataInputStream in = file.getFileSystem(hadoop).open(file)) {
            assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo("content");
        }
    }

    @Test
    void theSitesHadoopGetsTheSitesSettingsAndNotOurDefaults() {
        assertThat(SiteHadoop.settings(hadoop))
                .containsEntry("fs.vault.impl", "Vault")
                .containsKey("fs.vault.notes")
                .doesNotContainKeys("fs.s3a.aws.credentials.provider", "fs.AbstractFileSystem.vault.impl");
    }

    @Test
    void localFilesAreNeverTakenForTheSites() throws IOException {
        assertThat(hadoop.get("fs.vault.impl")).isEqualTo(SiteFileSystem.class.getName());
        assertThat(configuration(Map.of("fs.file.impl", "Vault")).get("fs.file.impl"))
                .isEqualTo("Vault");
    }

    @Test
    void aSchemeWithoutAFileSystemIsToldWhatItLacks() throws IOException {
        YarnConfiguration alone = configuration(Map.of("bobbin.hadoop.classpath", ""));

        assertThat(SiteSchemes.fault(alone, URI.create("hdfs://nn"))).isEmpty();
        assertThat(SiteSchemes.fault(hadoop, URI.create("webhdfs://nn"))).isEmpty();
        assertThatThrownBy(() -> new Path("s3a://bucket/file").getFileSystem(alone))
                .hasMessageContainingAll("no file system for s3a", "HADOOP_HOME");
        assertThatThrownBy(() -> new Path("s3a://bucket/file").getFileSystem(hadoop))
                .hasMessageContainingAll("S3AFileSystem is not on", "HADOOP_OPTIONAL_TOOLS");
        assertThat(SiteSchemes.fault(hadoop, URI.create("nonesuch://a")))
                .get()
                .asString()
                .contains("nonesuch");
    }
}
