package dev.bobbin.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.daemon.Sha256;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Set;
import java.util.zip.ZipFile;
import jdk.security.jarsigner.JarSigner;

/** Signs jars with a key of its own. Both signers give the same name, as an impostor would. */
public enum TestSigner {
    VENDOR,
    IMPOSTOR;

    public static final String NAME = "CN=Example Vendor";
    private static final String PASSWORD = "changeit";

    private KeyStore.PrivateKeyEntry key;

    public byte[] sign(byte[] jar) throws Exception {
        Path file = Files.write(Files.createTempFile("unsigned", ".jar"), jar);
        try (ZipFile unsigned = new ZipFile(file.toFile())) {
            ByteArrayOutputStream signed = new ByteArrayOutputStream();
            new JarSigner.Builder(key()).signerName(name()).build().sign(unsigned, signed);
            return signed.toByteArray();
        } finally {
            Files.delete(file);
        }
    }

    public String fingerprint() throws Exception {
        return Sha256.of(key().getCertificate().getEncoded());
    }

    public TrustedSigners alone() throws Exception {
        return new TrustedSigners(Set.of(fingerprint()));
    }

    private synchronized KeyStore.PrivateKeyEntry key() throws Exception {
        if (key == null) {
            Path store = Files.createTempDirectory("signer").resolve("keys.p12");
            String keytool =
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
            Process process = new ProcessBuilder(
                            keytool,
                            "-genkeypair",
                            "-keyalg",
                            "EC",
                            "-alias",
                            "key",
                            "-dname",
                            NAME,
                            "-keystore",
                            store.toString(),
                            "-storepass",
                            PASSWORD)
                    .start();
            assertThat(process.waitFor()).isZero();
            key = (KeyStore.PrivateKeyEntry) KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray())
                    .getEntry("key", new KeyStore.PasswordProtection(PASSWORD.toCharArray()));
            Files.delete(store);
            Files.delete(store.getParent());
        }
        return key;
    }
}
