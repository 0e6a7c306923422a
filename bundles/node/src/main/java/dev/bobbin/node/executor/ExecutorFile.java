package dev.bobbin.node.executor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.ByteOrderMarks;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@code container-executor.cfg}: lines of {@code key=value} under headings such as {@code [gpu]}. As in Hadoop, a
 * comment runs from {@code #} to the end of its line, sections of one name are joined, and a key's first value holds.
 */
public final class ExecutorFile {
    private static final Logger LOG = LoggerFactory.getLogger(ExecutorFile.class);
    private static final String LOCATION = "bobbin.nodemanager.container-executor-cfg";
    private static final int MOST_BYTES = 1 << 20;
    private static final Pattern HEADING = Pattern.compile("\\[\\s*([\\w.-]+)\\s*]");
    private static final Pattern ASSIGNMENT = Pattern.compile("([\\w.-]+)\\s*=(.*)");

    private final Path path;
    private final Map<String, Map<String, Setting>> sections = new HashMap<>();

    /**
     * Parses the text of a file.
     *
     * @throws ConfigurationException with every line that cannot be read
     */
    public ExecutorFile(Path path, String text) {
        this.path = path;
        List<String> faults = new ArrayList<>();
        String section = "";
        int number = 0;
        for (String written : ByteOrderMarks.strip(text).lines().toList()) {
            String source = path.getFileName() + ":" + ++number;
            String line = written.replaceFirst("#.*", "").replace('\u00A0', ' ').strip();
            Matcher heading = HEADING.matcher(line);
            Matcher assignment = ASSIGNMENT.matcher(line);
            if (heading.matches()) {
                section = heading.group(1).toLowerCase(Locale.ROOT);
            } else if (assignment.matches()) {
                add(
                        section,
                        new Setting(
                                assignment.group(1).toLowerCase(Locale.ROOT),
                                assignment.group(2).strip(),
                                source));
            } else if (!line.isEmpty()) {
                faults.add(String.format("%s: '%.80s' is neither key=value nor a [section]", source, line));
            }
        }
        if (!faults.isEmpty()) {
            throw new ConfigurationException(faults.stream().limit(20).toList());
        }
    }

    private void add(String section, Setting setting) {
        if (!setting.value().isEmpty()) {
            Setting first =
                    sections.computeIfAbsent(section, unused -> new HashMap<>()).putIfAbsent(setting.key(), setting);
            if (first != null && !first.value().equals(setting.value())) {
                LOG.warn("{}", setting.fault("is ignored, because " + first.source() + " has set it"));
            }
        }
    }

    /**
     * Reads the file that the settings name, or else the configuration directory's if it has one.
     *
     * @throws ConfigurationException if there is a file that cannot be read, since ignoring it would allow too much
     */
    public static Optional<ExecutorFile> find(Settings settings, Path configurationDirectory) {
        Optional<Path> named = settings.parse(LOCATION, configurationDirectory::resolve);
        Path path = named.orElse(configurationDirectory.resolve("container-executor.cfg"))
                .toAbsolutePath();
        if (named.isEmpty() && !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        try {
            if (Files.size(path) > MOST_BYTES) {
                throw new ConfigurationException(path + " is over 1 MiB, too large for a container-executor.cfg");
            }
            String text = new String(Files.readAllBytes(path), UTF_8);
            if (text.contains("\0")) {
                throw new ConfigurationException(path + " is not UTF-8 text; save it as that");
            }
            return Optional.of(new ExecutorFile(path.toRealPath(), text));
        } catch (IOException e) {
            throw new ConfigurationException("Cannot read " + path + " (" + FileTrees.explain(e)
                    + "); let the NodeManager's user read it, or name another with " + LOCATION);
        }
    }

    /** The lines before the first heading are the section with an empty name. */
    public Section section(String name) {
        return new Section(
                path, name, new Settings(sections.getOrDefault(name, Map.of()).values()));
    }
}
