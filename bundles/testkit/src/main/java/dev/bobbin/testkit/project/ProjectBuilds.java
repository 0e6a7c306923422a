package dev.bobbin.testkit.project;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a plugin's Maven project, and tells when its sources differ from those of the last build. */
public final class ProjectBuilds {
    private static final Duration POLL = Duration.ofMillis(300);
    private static final List<String> SOURCES = List.of("pom.xml", "bnd.bnd", "src");

    private final Path directory;
    private final List<String> maven;
    private Map<File, Long> built = Map.of();

    public ProjectBuilds(Path directory) {
        this(directory, List.of("mvn", "--batch-mode", "--quiet", "package"));
    }

    ProjectBuilds(Path directory, List<String> maven) {
        if (!Files.isRegularFile(directory.resolve("pom.xml"))) {
            throw new ProjectException(directory + " has no pom.xml. Start a project with: bobbin plugin new");
        }
        this.directory = directory;
        this.maven = maven;
    }

    /** Returns at once if nothing has been built yet, or if a file changed during the last build. */
    public void awaitChange() throws InterruptedException {
        while (!hasChanged()) {
            Thread.sleep(POLL.toMillis());
        }
    }

    boolean hasChanged() {
        return !sources().equals(built);
    }

    /**
     * Compiles and tests the project, and returns its jar.
     *
     * @throws IOException with Maven's output, if that fails
     */
    public Path build() throws IOException, InterruptedException {
        built = sources();
        Path log = Files.createTempFile("bobbin-build-", ".log");
        try {
            if (run(log) != 0) {
                throw new IOException(
                        "The build failed:\n" + new String(Files.readAllBytes(log), Charset.defaultCharset()).strip());
            }
        } finally {
            Files.delete(log);
        }
        return children(directory.resolve("target").toFile())
                .filter(file -> file.getName().matches(".*(?<!-sources|-javadoc|-tests)\\.jar"))
                .max(Comparator.comparing(File::lastModified))
                .orElseThrow(() -> new IOException("The build left no jar in " + directory.resolve("target") + "."))
                .toPath();
    }

    private int run(Path log) throws InterruptedException {
        Process process;
        try {
            process = new ProcessBuilder(maven)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new ProjectException("Cannot run " + maven.get(0) + ". Install Maven, and put it on the PATH.");
        }
        try {
            return process.waitFor();
        } finally {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
    }

    /** When each was last written. Editors' hidden files and backups do not count. */
    private Map<File, Long> sources() {
        return SOURCES.stream()
                .flatMap(name -> filesAt(directory.resolve(name).toFile()))
                .collect(Collectors.toMap(file -> file, File::lastModified));
    }

    private static Stream<File> filesAt(File file) {
        if (file.isHidden() || file.getName().endsWith("~")) {
            return Stream.empty();
        }
        return file.isDirectory() ? children(file).flatMap(ProjectBuilds::filesAt) : Stream.of(file);
    }

    /** Unlike {@link Files#list}, it does not fail for a folder that has just gone. */
    private static Stream<File> children(File folder) {
        return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of);
    }
}
