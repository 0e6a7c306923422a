package dev.bobbin.testkit.project;

import dev.bobbin.api.plugin.PluginKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A new Maven project with one working plugin and its test.
 *
 * @param name the plugin's, which also names the artifact and the jar
 * @param home the distribution whose contract and test kit it is built against
 */
public record Project(PluginKind kind, String name, Path home, String version) {
    private static final int LONGEST_NAME = 64;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

    /** The nearest valid name of a plugin: the text itself if it is one, and empty if it has no letter or digit to keep. */
    public static Optional<String> nameFrom(String text) {
        String name = Normalizer.normalize(text, Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "")
                .replaceAll("[^\\w.-]+", "-")
                .replaceAll("^[._-]+", "");
        return Optional.of(
                        name.substring(0, Math.min(name.length(), LONGEST_NAME)).replaceAll("[.-]+$", ""))
                .filter(valid -> !valid.isEmpty());
    }

    /** Where the plugin's source is, within the project. */
    public Path source() {
        return Path.of("src/main/java/org/example", kind.label(), className() + ".java");
    }

    /** Where {@code mvn package} puts the bundle, within the project. */
    public Path jar() {
        return Path.of("target", name + ".jar");
    }

    /**
     * Writes the project into a directory that is new, or holds nothing but hidden files such as {@code .git}.
     *
     * @throws ProjectException if it holds anything else; nothing is then written
     */
    public void writeTo(Path directory) throws IOException {
        Files.createDirectories(directory);
        try (Stream<Path> entries = Files.list(directory)) {
            if (entries.anyMatch(entry -> !entry.getFileName().toString().startsWith("."))) {
                throw new ProjectException(directory + " is not empty. Name a new or an empty directory.");
            }
        }
        write("pom.xml", directory.resolve("pom.xml"));
        write("bnd.bnd", directory.resolve("bnd.bnd"));
        write(kind.label() + "/Plugin.java", directory.resolve(source()));
        write(
                kind.label() + "/PluginTest.java",
                directory.resolve(Path.of("src/test/java/org/example", kind.label(), className() + "Test.java")));
        if (!Files.exists(directory.resolve(".gitignore"))) {
            Files.writeString(directory.resolve(".gitignore"), "target/\n");
        }
    }

    private void write(String template, Path file) throws IOException {
        Map<String, String> values = Map.of(
                "kind",
                kind.label(),
                "name",
                name,
                "bundle",
                "org.example." + kind.label() + "." + name.replace('.', '_'),
                "class",
                className(),
                "home",
                home.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
                "version",
                version);
        try (InputStream text = Objects.requireNonNull(Project.class.getResourceAsStream(template + ".template"))) {
            Files.createDirectories(file.getParent());
            Files.writeString(
                    file,
                    PLACEHOLDER
                            .matcher(new String(text.readAllBytes(), StandardCharsets.UTF_8))
                            .replaceAll(found ->
                                    Matcher.quoteReplacement(Objects.requireNonNull(values.get(found.group(1))))),
                    StandardOpenOption.CREATE_NEW);
        }
    }

    /** Some word and then the kind's, which is neither a keyword nor a type of the contract. */
    private String className() {
        String suffix = switch (kind) {
            case SCHEDULER -> "Scheduler";
            case CALCULATOR -> "Calculator";
            case PLACEMENT -> "Placement";
            case RANKER -> "Ranker";
            case DEVICE -> "Devices";
            case ADMISSION -> "Admission";
        };
        String stem = Pattern.compile("[._-]+")
                .splitAsStream(name)
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining())
                .replaceFirst(suffix + "?$", "");
        return (stem.isEmpty() || Character.isDigit(stem.charAt(0)) ? "My" : "") + stem + suffix;
    }
}
