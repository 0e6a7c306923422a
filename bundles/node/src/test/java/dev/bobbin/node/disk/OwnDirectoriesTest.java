package dev.bobbin.node.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.node.process.UnixAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnDirectoriesTest {
    @TempDir
    Path home;

    private Path open;

    @BeforeEach
    void makeAFolderForEveryone() throws IOException {
        open = FileTrees.create(home.resolve("tmp"), "rwxrwxrwx");
    }

    private static Path strangers(Path entry) throws IOException {
        assumeTrue(
                UnixAccount.current().isRoot()
                        && Files.readString(Path.of("/proc/self/uid_map")).contains("4294967295"),
                "needs root");
        return Files.setAttribute(entry, "unix:uid", 12_345, NOFOLLOW_LINKS);
    }

    @Test
    void makesWhatIsMissingAndFollowsItsOwnLinks() throws IOException {
        Files.createSymbolicLink(open.resolve("link"), Files.createDirectory(home.resolve("disk")));

        OwnDirectories.create(open.resolve("link/a/b"));

        assertThat(home.resolve("disk/a/b")).isDirectory();
    }

    @Test
    void refusesWhatAStrangerHasMadeWhereAnyoneCan() throws IOException {
        Path folder = strangers(Files.createDirectory(open.resolve("folder")));
        Path disk = Files.createDirectory(home.resolve("disk"));
        Path link = strangers(Files.createSymbolicLink(open.resolve("link"), disk));
        Path detour = Files.createSymbolicLink(home.resolve("detour"), folder);

        for (Path top : new Path[] {folder, link, detour}) {
            assertThatThrownBy(() -> OwnDirectories.create(top.resolve("local")))
                    .isInstanceOf(OwnDirectories.ForeignException.class)
                    .hasMessageContaining("belongs to 12345");
        }
        assertThat(folder).isEmptyDirectory();
        assertThat(disk).isEmptyDirectory();
    }

    @Test
    void takesAFolderThatOnlyAnAdministratorCanHaveGivenAway() throws IOException {
        Path folder = strangers(Files.createDirectory(home.resolve("yarn")));

        assertThat(OwnDirectories.create(folder.resolve("local"))).isDirectory();
    }
}
