package dev.bobbin.host;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Sha256;
import dev.bobbin.host.PluginException.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Whose plugins a daemon runs. Signers are named by their own certificates, so no authority can add one, and no expiry
 * takes a plugin out of a running cluster.
 *
 * @param fingerprints if there are none, a jar may have any signer or none
 */
public record TrustedSigners(Set<String> fingerprints) {
    public static final TrustedSigners ANYONE = new TrustedSigners(Set.of());

    private static final String SETTING = "bobbin.trusted-signers";
    private static final int LONGEST_NAME = 200;

    /** What keytool and openssl print before a fingerprint. */
    private static final Pattern LABEL =
            Pattern.compile("(?i)(certificate fingerprint \\()?sha-?256( fingerprint|\\))?[:=]");

    public static TrustedSigners of(Settings settings) {
        return settings.parse(SETTING, TrustedSigners::parse).orElse(ANYONE);
    }

    private static TrustedSigners parse(String list) {
        Set<String> fingerprints = Pattern.compile("[,\\s\\h]+")
                .splitAsStream(LABEL.matcher(list).replaceAll(" "))
                .filter(word -> !word.isEmpty())
                .map(TrustedSigners::fingerprint)
                .collect(Collectors.toUnmodifiableSet());
        if (fingerprints.isEmpty()) {
            throw new IllegalArgumentException("it names no signer. To accept every jar, leave it empty");
        }
        return new TrustedSigners(fingerprints);
    }

    private static String fingerprint(String word) {
        String digits = word.replace(":", "").toLowerCase(Locale.ROOT);
        if (!digits.matches("[0-9a-f]{64}")) {
            throw new IllegalArgumentException("'" + word + "' is not a certificate's SHA-256 fingerprint, which has 64"
                    + " hexadecimal digits. See: keytool -printcert -jarfile JAR");
        }
        return digits;
    }

    /**
     * Checks a jar before any of its code runs. Of several signers, the result names a trusted one.
     *
     * @throws PluginException if it was altered after it was signed, or lacks a signer that it needs
     */
    public Provenance admit(Path jar) throws IOException {
        String sha256 = Sha256.of(Files.readAllBytes(jar));
        List<X509Certificate> signers = JarSignatures.signersOf(jar);
        Provenance best = signers.stream()
                .map(signer -> new Provenance(sha256, name(signer), fingerprint(signer)))
                .min(Comparator.comparing((Provenance each) -> !fingerprints.contains(each.fingerprint()))
                        .thenComparing(Provenance::fingerprint))
                .orElse(new Provenance(sha256, "", ""));
        if (fingerprints.isEmpty() || fingerprints.contains(best.fingerprint())) {
            return best;
        }
        throw new PluginException(
                Fault.INVALID,
                "The jar with the SHA-256 " + sha256
                        + (signers.isEmpty()
                                ? " is not signed"
                                : " is signed by " + best.signer() + ", with the fingerprint " + best.fingerprint())
                        + ". This daemon runs only the plugins of those in " + SETTING + ".");
    }

    private static String name(X509Certificate signer) {
        String name = signer.getSubjectX500Principal().toString().replaceAll("\\p{C}", " ");
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    private static String fingerprint(X509Certificate signer) {
        try {
            return Sha256.of(signer.getEncoded());
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException("It was read from its encoding", e);
        }
    }
}
