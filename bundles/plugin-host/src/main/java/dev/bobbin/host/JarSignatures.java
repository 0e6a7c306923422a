package dev.bobbin.host;

import dev.bobbin.host.PluginException.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/**
 * Finds who has signed all of a jar. The JDK checks only that a signed entry is unchanged, as it is read. It takes an added
 * entry, a missing one and a broken signature for no fault, and the framework checks nothing.
 */
final class JarSignatures {
    private static final long MAX_UNPACKED_BYTES = 1L << 30;
    private static final Pattern SIGNATURE = Pattern.compile("(?i)META-INF/[^/]+\\.(SF|RSA|DSA|EC)");

    private JarSignatures() {}

    /**
     * Empty for a jar that has no signature.
     *
     * @throws PluginException if it has one that does not cover exactly what the jar holds
     */
    static List<X509Certificate> signersOf(Path file) {
        try (JarFile jar = new JarFile(file.toFile());
                ZipFile unchecked = new ZipFile(file.toFile())) {
            if (jar.stream().noneMatch(JarSignatures::isSignature)) {
                return List.of();
            }
            requireSameEntries(jar);
            return commonSigners(jar, unchecked).stream()
                    .map(signer -> (X509Certificate)
                            signer.getSignerCertPath().getCertificates().get(0))
                    .toList();
        } catch (SecurityException | IOException e) {
            throw altered(String.valueOf(e.getMessage()));
        }
    }

    private static void requireSameEntries(JarFile jar) throws IOException {
        Set<String> names = new HashSet<>();
        long room = MAX_UNPACKED_BYTES;
        for (JarEntry entry : jar.stream().toList()) {
            if (!names.add(entry.getName())) {
                throw altered(entry.getName() + " is in it twice");
            }
            room -= entry.getSize();
            if (room < 0) {
                throw new PluginException(
                        Fault.TOO_LARGE, "The jar unpacks to more than 1 GiB, the limit for a signed plugin.");
            }
        }
        Manifest manifest = jar.getManifest();
        if (manifest == null) {
            throw altered("its manifest is missing");
        }
        manifest.getEntries().forEach((name, section) -> {
            if (hasDigest(section) && !names.contains(name)) {
                throw altered(name + " is missing");
            }
        });
    }

    private static List<CodeSigner> commonSigners(JarFile jar, ZipFile unchecked) throws IOException {
        List<CodeSigner> common = new ArrayList<>(signers(jar, jar.getJarEntry(JarFile.MANIFEST_NAME)));
        if (common.isEmpty()) {
            throw new PluginException(
                    Fault.INVALID,
                    "The jar's signature is damaged, or uses an algorithm that Java no longer accepts."
                            + " See: jarsigner -verify -verbose JAR");
        }
        for (JarEntry entry : jar.stream().toList()) {
            if (!isSignature(entry) && !(entry.isDirectory() && entry.getSize() == 0)) {
                common.retainAll(signers(jar, entry));
            }
            if (common.isEmpty()) {
                throw altered(entry.getName() + " has been added");
            }
            // The JDK checks as many bytes as the jar's index states, and the framework reads on to the end.
            try (InputStream content = unchecked.getInputStream(entry)) {
                content.skipNBytes(entry.getSize());
                if (content.read() >= 0) {
                    throw altered(entry.getName() + " has been made longer");
                }
            }
        }
        return common;
    }

    private static List<CodeSigner> signers(JarFile jar, JarEntry entry) throws IOException {
        try (InputStream content = jar.getInputStream(entry)) {
            content.transferTo(OutputStream.nullOutputStream());
        }
        CodeSigner[] signers = entry.getCodeSigners();
        return signers == null ? List.of() : List.of(signers);
    }

    private static boolean isSignature(JarEntry entry) {
        return SIGNATURE.matcher(entry.getName()).matches();
    }

    private static boolean hasDigest(Attributes section) {
        return section.keySet().stream().anyMatch(name -> name.toString().endsWith("-Digest"));
    }

    private static PluginException altered(String how) {
        return new PluginException(
                Fault.INVALID,
                "The jar was altered after it was signed: " + how
                        + ". Get it again from its signer. If the signature is"
                        + " that of a library which the jar repacks, build it without META-INF/*.SF, *.RSA, *.DSA and *.EC.");
    }
}
