package dev.bobbin.host;

import dev.bobbin.host.PluginException.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;

/** What a jar's manifest and signature say of it, read before the framework sees it. */
public record PluginJar(String bundle, String version, Provenance provenance) {
    private static final Pattern SYMBOLIC_NAME = Pattern.compile("[\\w-][\\w.-]{0,149}");

    /** Refuses a file that cannot be a plugin bundle, or that the signers do not {@link TrustedSigners#admit}. */
    public static PluginJar inspect(Path file, TrustedSigners signers) throws IOException {
        Attributes headers = headers(file);
        Provenance provenance = signers.admit(file);
        String name = headers.getValue(Constants.BUNDLE_SYMBOLICNAME);
        if (name == null) {
            throw invalid("The jar is not an OSGi bundle: its manifest has no Bundle-SymbolicName. Build it with bnd.");
        }
        String bundle = name.split(";", 2)[0].strip();
        if (!SYMBOLIC_NAME.matcher(bundle).matches()) {
            throw invalid("'" + bundle + "' is not a valid Bundle-SymbolicName.");
        }
        // Either would let other bundles come to depend on this one, which could then not be removed by itself.
        for (String header : List.of(Constants.EXPORT_PACKAGE, Constants.FRAGMENT_HOST)) {
            if (headers.getValue(header) != null) {
                throw invalid("The bundle " + bundle + " has the header " + header
                        + ", but a plugin shares nothing with other bundles. Build it without that header.");
            }
        }
        String version = headers.getValue(Constants.BUNDLE_VERSION);
        try {
            return new PluginJar(bundle, Version.parseVersion(version).toString(), provenance);
        } catch (IllegalArgumentException e) {
            throw invalid("'" + version + "' is not a valid Bundle-Version; one looks like 1.2.0.");
        }
    }

    /** Compares two values of {@code Bundle-Version}. One that is none is an {@link IllegalArgumentException}. */
    public static boolean isOlder(String version, String other) {
        return Version.parseVersion(version).compareTo(Version.parseVersion(other)) < 0;
    }

    private static Attributes headers(Path file) {
        try (JarFile jar = new JarFile(file.toFile())) {
            Manifest manifest = jar.getManifest();
            return manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw invalid("The file is not a jar, or not a whole one: " + e.getMessage() + ".");
        }
    }

    private static PluginException invalid(String message) {
        return new PluginException(Fault.INVALID, message);
    }

    /** As {@link AvailablePlugin#origin}. */
    public String origin() {
        return bundle + "@" + version;
    }
}
