package dev.bobbin.itests.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;

/** File operations without checked exceptions, so that they fit into waits and streams. */
public final class Disk {
    private Disk() {}

    public static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates missing folders too. */
    public static Path write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes settings in Hadoop's XML. */
    public static void writeSettings(Path file, Map<String, String> settings) {
        Configuration xml = new Configuration(false);
        settings.forEach(xml::set);
        try (OutputStream out = Files.newOutputStream(write(file, ""))) {
            xml.writeXml(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has Hadoop write secrets to a new credential provider, and returns its URI. */
    public static String credentialProvider(Map<String, String> secrets) {
        String path = "localjceks://file" + Workspace.folder("credentials").resolve("secrets.jceks");
        Configuration hadoop = new Configuration(false);
        hadoop.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, path);
        try {
            CredentialProvider provider =
                    CredentialProviderFactory.getProviders(hadoop).get(0);
            for (Map.Entry<String, String> secret : secrets.entrySet()) {
                provider.createCredentialEntry(
                        secret.getKey(), secret.getValue().toCharArray());
            }
            provider.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return path;
    }

    /** The entries of a folder, by name. */
    public static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a jar of a test class with its nested classes, and of some text files by name. */
    public static Path jar(Path jar, Class<?> type, Map<String, String> headers, Map<String, String> texts) {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        headers.forEach(manifest.getMainAttributes()::putValue);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Class<?> member : type.getNestMembers()) {
                String name = member.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry(name));
                Files.copy(Workspace.TEST_CLASSES.resolve(name), out);
            }
            for (Map.Entry<String, String> text : texts.entrySet()) {
                out.putNextEntry(new JarEntry(text.getKey()));
                out.write(text.getValue().getBytes(UTF_8));
            }
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
