package dev.bobbin.hadoop.rm.store;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Hadoop's local file system, without two of its habits: moving a file whose checksum is wrong, and starting a process for each new file. */
final class QuietLocalFiles extends LocalFileSystem {
    QuietLocalFiles(YarnConfiguration hadoop) throws IOException {
        super(new Unforking());
        initialize(URI.create("file:///"), hadoop);
        setConf(hadoop);
    }

    @Override
    public boolean reportChecksumFailure(
            Path file, FSDataInputStream in, long position, FSDataInputStream sums, long sumsPosition) {
        return false;
    }

    private static final class Unforking extends RawLocalFileSystem {
        @Override
        public void setPermission(Path path, FsPermission mode) throws IOException {
            Files.setPosixFilePermissions(pathToFile(path).toPath(), PosixFilePermissions.fromString(mode.toString()));
        }
    }
}
