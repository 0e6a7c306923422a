package dev.bobbin.node.localise;

import dev.bobbin.api.settings.Settings;
import java.net.URI;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The schemes of containers' files.
 *
 * @param usual that of a source that names none
 * @param remote those whose files are on other machines. Any other may open this machine's, whichever jar brings it
 */
record Schemes(String usual, Set<String> remote) {
    static final String MORE_REMOTE = "bobbin.nodemanager.remote-schemes";

    private static final Set<String> KNOWN_REMOTE = Set.of(
            "hdfs",
            "viewfs",
            "webhdfs",
            "swebhdfs",
            "s3a",
            "s3",
            "s3n",
            "abfs",
            "abfss",
            "wasb",
            "wasbs",
            "adl",
            "gs",
            "oss",
            "cosn",
            "obs",
            "ofs",
            "o3fs");

    static Schemes of(Settings settings) {
        return new Schemes(
                settings.text("fs.defaultFS").orElse("file").replaceFirst(":.*", ""),
                Stream.concat(KNOWN_REMOTE.stream(), settings.list(MORE_REMOTE).stream())
                        .filter(scheme -> !scheme.equals("file"))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    String of(URI source) {
        return Objects.requireNonNullElse(source.getScheme(), usual);
    }
}
