package dev.bobbin.hadoop.wire;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Gets the delegation tokens with which nodes act for an application. */
public final class FileSystemTokens {
    private FileSystemTokens() {}

    /** For the current user: those of the default file system, of the aggregated logs', and of some more paths'. */
    public static Credentials obtain(Configuration hadoop, String renewer, List<Path> more) throws IOException {
        List<Path> paths = new ArrayList<>(more);
        paths.add(new Path(FileSystem.getDefaultUri(hadoop)));
        if (hadoop.getBoolean(YarnConfiguration.LOG_AGGREGATION_ENABLED, false)) {
            paths.add(new Path(hadoop.getTrimmed(YarnConfiguration.NM_REMOTE_APP_LOG_DIR)));
        }
        Set<FileSystem> asked = new LinkedHashSet<>();
        Credentials credentials = new Credentials();
        for (Path path : paths) {
            FileSystem files = path.getFileSystem(hadoop);
            if (asked.add(files)) {
                files.addDelegationTokens(renewer, credentials);
            }
        }
        return credentials;
    }
}
