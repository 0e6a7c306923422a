package dev.bobbin.host;

import static dev.bobbin.host.TestSigner.IMPOSTOR;
import static dev.bobbin.host.TestSigner.VENDOR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Sha256;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrustedSignersTest {
    private static final String MANIFEST = "META-INF/MANIFEST.MF";
    private static final String CODE = "org/Plugin.class";

    @TempDir
    Path folder;

    @Test
    void withoutTrustedSignersAnyIntactJarIsAdmittedAndNamed() throws Exception {
        byte[] signed = VENDOR.sign(unsigned());

        assertThat(admit(TrustedSigners.ANYONE, signed))
                .isEqualTo(new Provenance(Sha256.of(signed), TestSigner.NAME, VENDOR.fingerprint()));
        byte[] plain = unsigned();
        assertThat(admit(TrustedSigners.ANYONE, plain)).isEqualTo(new Provenance(Sha256.of(plain), "", ""));
    }

    @Test
    void onlyATrustedCertificateCountsAndNotItsName() throws Exception {
        assertThat(admit(VENDOR.alone(), VENDOR.sign(unsigned())).fingerprint()).isEqualTo(VENDOR.fingerprint());
        assertThatThrownBy(() -> admit(VENDOR.alone(), IMPOSTOR.sign(unsigned())))
                .hasMessageContainingAll(TestSigner.NAME, IMPOSTOR.fingerprint(), "bobbin.trusted-signers");
        assertThatThrownBy(() -> admit(VENDOR.alone(), unsigned())).hasMessageContaining("is not signed");
    }

    @Test
    void ofTwoSignersTheTrustedOneIsNamed() throws Exception {
        byte[] jar = IMPOSTOR.sign(VENDOR.sign(unsigned()));

        for (TestSigner signer : TestSigner.values()) {
            assertThat(admit(signer.alone(), jar).fingerprint()).isEqualTo(signer.fingerprint());
        }
    }

    @Test
    void whoeverAddsAFileAndSignsAgainIsTheOnlySigner() throws Exception {
        byte[] jar = IMPOSTOR.sign(edited(files -> files.put("org/Extra.class", "extra")));

        assertThatThrownBy(() -> admit(VENDOR.alone(), jar)).hasMessageContaining(IMPOSTOR.fingerprint());
    }

    @Test
    void packingTheSameFilesAgainIsNoAlteration() throws Exception {
        assertThat(admit(VENDOR.alone(), edited(files -> {})).signer()).isEqualTo(TestSigner.NAME);
    }

    static Stream<Arguments> alterations() {
        return Stream.of(
                alteration("digest error for " + CODE, files -> files.put(CODE, "other")),
                alteration("org/Extra.class has been added", files -> files.put("org/Extra.class", "extra")),
                alteration("META-INF/more/A.SF has been added", files -> files.put("META-INF/more/A.SF", "extra")),
                alteration("OSGI-INF/a.xml/ has been added", files -> files.put("OSGI-INF/a.xml/", "extra")),
                alteration(CODE + " is missing", files -> files.remove(CODE)),
                alteration("no manifest section", files -> {
                    files.remove(CODE);
                    files.put(MANIFEST, files.get(MANIFEST).replaceAll("Name: " + CODE + "\r\n.*\r\n\r\n", ""));
                }),
                alteration(
                        "main attributes",
                        files -> files.put(MANIFEST, files.get(MANIFEST).replace("2.0.0", "3.0.0"))),
                alteration("manifest is missing", files -> files.remove(MANIFEST)),
                alteration("signature is damaged", files -> files.remove("META-INF/VENDOR.EC")),
                alteration("signature is damaged", files -> files.remove("META-INF/VENDOR.SF")),
                alteration("signature is damaged", files -> files.put("META-INF/VENDOR.EC", "other")));
    }

    private static Arguments alteration(String cause, Consumer<Map<String, String>> edit) {
        return arguments(cause, edit);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("alterations")
    void anAlteredJarIsAlwaysRefused(String cause, Consumer<Map<String, String>> edit) throws Exception {
        assertRefused(edited(edit), cause);
    }

    @Test
    void aSecondFileOfTheSameNameIsRefused() throws Exception {
        String jar = new String(edited(files -> files.put("org/Plugim.class", "other")), ISO_8859_1);

        assertRefused(jar.replace("Plugim", "Plugin").getBytes(ISO_8859_1), CODE + " is in it twice");
    }

    @Test
    void bytesBeyondTheStatedSizeAreRefused() throws Exception {
        assertRefused(stating(edited(files -> files.put(CODE, "code and more")), "code".length()), CODE);
    }

    @Test
    void aJarThatUnpacksPastTheLimitIsNotRead() throws Exception {
        assertRefused(stating(edited(files -> {}), Integer.MAX_VALUE), "more than 1 GiB");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s",
                "\n  %s,\n",
                "SHA256: %s",
                "sha256 Fingerprint=%s",
                "Certificate fingerprint (SHA-256): %s",
                "%1$s %1$s"
            })
    void aFingerprintIsReadAsToolsPrintIt(String form) throws Exception {
        String plain = VENDOR.fingerprint();
        String printed = plain.toUpperCase(Locale.ROOT).replaceAll("(..)(?!$)", "$1:");

        assertThat(read(form.formatted(plain))).isEqualTo(VENDOR.alone());
        assertThat(read(form.formatted(printed))).isEqualTo(VENDOR.alone());
    }

    @ParameterizedTest
    @ValueSource(strings = {"vendor.pem", "AB:CD", ",", "SHA256:", "SHA1: 0123456789012345678901234567890123456789"})
    void whatIsNoFingerprintIsAFaultAndTrustsNobody(String text) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("bobbin.trusted-signers");
    }

    private static TrustedSigners read(String text) {
        return TrustedSigners.of(Settings.of(Map.of("bobbin.trusted-signers", text)));
    }

    private void assertRefused(byte[] jar, String cause) {
        assertThatThrownBy(() -> admit(TrustedSigners.ANYONE, jar))
                .isInstanceOf(PluginException.class)
                .hasMessageContaining(cause);
    }

    private Provenance admit(TrustedSigners signers, byte[] jar) throws IOException {
        return signers.admit(Files.write(Files.createTempFile(folder, "", ".jar"), jar));
    }

    /** Changes the size that the jar's index gives for the code. It stands 22 bytes before the name. */
    private static byte[] stating(byte[] jar, int size) {
        int name = new String(jar, ISO_8859_1).lastIndexOf(CODE);
        return ByteBuffer.wrap(jar)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(name - 22, size)
                .array();
    }

    private static byte[] unsigned() throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        files.put(MANIFEST, "Manifest-Version: 1.0\r\nBundle-Version: 2.0.0\r\n\r\n");
        files.put("org/", "");
        files.put(CODE, "code");
        files.put("org/Other.class", "more code");
        return pack(files);
    }

    /** The vendor's jar, unpacked, edited and packed again. */
    private static byte[] edited(Consumer<Map<String, String>> edit) throws Exception {
        Map<String, String> files = new LinkedHashMap<>();
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(VENDOR.sign(unsigned())))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                files.put(entry.getName(), new String(zip.readAllBytes(), ISO_8859_1));
            }
        }
        edit.accept(files);
        return pack(files);
    }

    private static byte[] pack(Map<String, String> files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue().getBytes(ISO_8859_1));
            }
        }
        return bytes.toByteArray();
    }
}
