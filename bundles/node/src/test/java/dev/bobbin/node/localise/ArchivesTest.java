package dev.bobbin.node.localise;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.device.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hadoop unpacks a tar file with the machine's {@code tar}, so that is what these are held against. */
class ArchivesTest {
    /** Names in GBK, Latin-1 and UTF-8, short and long, links of both kinds, a pipe, and a file with holes. */
    private static final String TREE = """
            mkdir -p src/lib src/empty && cd src && echo a > lib/a && ln -s lib lib64 && ln lib/a hard && mkfifo pipe
            for name in $'\\xc4\\xa3' $'\\xd0\\xcd' $'caf\\xe9' $'caf\\xc3\\xa9' 'back\\slash' '%41 #?'; do
              long=$name$(printf %0120d 0)
              echo "$name" | tee "$name" > "$long"; ln -s "../$name" "lib/$name"; ln -s "$long" "to $name"
            done
            truncate -s 3M holes; echo middle >> holes; truncate -s 5M holes; cd ..
            """;

    @TempDir
    Path home;

    private String shell(String script) throws IOException {
        return new Tool(Path.of("bash"), Duration.ofSeconds(60))
                .run("-ec", "export LC_ALL=C; cd \"$0\"; " + script, home.toString());
    }

    /** Names, kinds, targets, counts of links and contents, with every byte spelt in ASCII. */
    private String listing(String folder) throws IOException {
        return shell("cd " + folder + "; { find . -printf '%p %y %l %n\\n'; find . -type f -exec cksum {} +; }"
                + " | sort | cat -v");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tar -cf a --format=gnu --sparse --label=volume -C src .",
                "tar -cf a --format=posix --sparse -C src .",
                "tar -cf a --listed-incremental=snapshot -C src .",
                "tar -cPf a $PWD/src",
                "tar -cf a -C src --no-recursion --hard-dereference lib lib64 lib64/a",
                "tar -cf a -C src --no-recursion lib lib64 lib64/a hard",
                "mkdir -p new/lib64; touch new/empty; tar -cf a -C src lib64 empty -C ../new lib64 empty",
                "tar -cf whole -C src lib/a; head -c 1024 whole > a",
                "tar -cf a -T /dev/null"
            })
    void aTarFileUnpacksAsTarUnpacksIt(String packing) throws IOException {
        shell(TREE + packing + "; mkdir theirs; tar -xf a -C theirs");

        Archives.untar(home.resolve("a"), home.resolve("ours"), false);

        assertThat(listing("ours")).isEqualTo(listing("theirs"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gzip < whole > a | false | must end in .tar.gz
            cp whole a | true | compressed with gzip, and it is not
            touch a | false | is no tar file
            echo '<html>Not found</html>' > a | false | is no tar file
            head -c 1100 whole > a | false | cut short
            cp whole a; printf X > x; dd if=x of=a conv=notrunc | false | wrong checksum
            gzip < whole > z; head -c -4 z > a | true | cut short
            gzip < whole > z; head -c -8 z > a; printf 12345678 >> a | true | Corrupt GZIP trailer
            tar -cf a -C /dev null | false | 'null' is a device
            """, quoteCharacter = '"')
    void whatCannotBeUnpackedAsItWasPackedIsRefused(String making, boolean gzipped, String cause) throws IOException {
        shell("echo 1 > one; echo 2 > two; tar -cf whole one two; " + making);

        assertThatThrownBy(() -> Archives.untar(home.resolve("a"), home.resolve("ours"), gzipped))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause);
    }

    /** Each character of a name is one byte. "a>b" is a symbolic link, and every file holds "content". */
    private Path zip(String... entries) throws IOException {
        Path file = home.resolve("a.zip");
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
            zip.setEncoding(ISO_8859_1.name());
            zip.setMethod(ZipEntry.STORED);
            for (String text : entries) {
                String[] sides = text.split(">", -1);
                ZipArchiveEntry entry = new ZipArchiveEntry("") {
                    @Override
                    public String getName() {
                        return sides[0];
                    }
                };
                entry.setUnixMode(sides.length == 2 ? 0120777 : 0100644);
                zip.putArchiveEntry(entry);
                zip.write((sides.length == 2 ? sides[1] : "content").getBytes(UTF_8));
                zip.closeArchiveEntry();
            }
        }
        return file;
    }

    @Test
    void aZipFileKeepsItsFoldersNamesAndLinks() throws IOException {
        Path zip = zip(
                "/", "d\\", "d\\a", "/top", "d/b\\c", "\u00c4\u00a3\u00d0", "\u00c4\u00a3\u00d1", "link>d", "link/e");

        Archives.unzip(zip, home.resolve("ours"), name -> true);

        assertThat(shell("find ours -mindepth 1 -printf '%P %y%l\\n' | cat -v").lines())
                .containsExactlyInAnyOrder(
                        "d d", "d/a f", "top f", "d/b\\c f", "M-DM-#M-P f", "M-DM-#M-Q f", "link ld", "d/e f");
    }

    @Test
    void aLinkInAZipFileLetsNothingOut() throws IOException {
        Path zip = zip("door>" + home, "door/escaped");

        assertThatThrownBy(() -> Archives.unzip(zip, home.resolve("ours"), name -> true))
                .hasMessageContaining("leads through 'door'");
        assertThat(home.resolve("escaped")).doesNotExist();
    }

    @Test
    void aDamagedZipFileIsRefused() throws IOException {
        Path zip = zip("data");
        Files.writeString(zip, Files.readString(zip, ISO_8859_1).replace("content", "contend"), ISO_8859_1);

        assertThatThrownBy(() -> Archives.unzip(zip, home.resolve("ours"), name -> true))
                .hasMessageContaining("'data' has the wrong checksum");
    }
}
