package dev.bobbin.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A module of the product, as the build left it. They are found by their folders, so a new one is checked unasked. */
record BuiltModule(String name) {
    private static final Map<BuiltModule, JavaClasses> CLASSES = new ConcurrentHashMap<>();

    static BuiltModule bundle(String folder) {
        return new BuiltModule("bundles/" + folder);
    }

    static Stream<BuiltModule> bundles() {
        return under("bundles");
    }

    static Stream<BuiltModule> all() {
        return Stream.concat(Stream.of(new BuiltModule("runtime")), under("bundles|plugins-.*"));
    }

    static Stream<BuiltModule> policies() {
        return under("plugins-.*");
    }

    private static Stream<BuiltModule> under(String group) {
        return Disk.list(Workspace.CHECKOUT).stream()
                .filter(folder -> folder.getFileName().toString().matches(group))
                .flatMap(folder -> Disk.list(folder).stream())
                .filter(folder -> Files.exists(folder.resolve("pom.xml")))
                .map(folder ->
                        new BuiltModule(Workspace.CHECKOUT.relativize(folder).toString()));
    }

    Path folder() {
        return Workspace.CHECKOUT.resolve(name);
    }

    String shortName() {
        return folder().getFileName().toString();
    }

    JavaClasses classes() {
        return CLASSES.computeIfAbsent(
                this, unused -> new ClassFileImporter().importPath(folder().resolve("target/classes")));
    }

    Stream<String> packages() {
        return classes().stream().map(JavaClass::getPackageName);
    }

    Attributes manifest() throws IOException {
        String pattern = "bobbin-.*-" + Pattern.quote(System.getProperty("bobbin.version") + ".jar");
        List<Path> jars = Disk.list(folder().resolve("target")).stream()
                .filter(file -> file.getFileName().toString().matches(pattern))
                .toList();
        assertThat(jars).as("the jar of " + name).hasSize(1);
        try (JarFile jar = new JarFile(jars.get(0).toFile())) {
            return jar.getManifest().getMainAttributes();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
