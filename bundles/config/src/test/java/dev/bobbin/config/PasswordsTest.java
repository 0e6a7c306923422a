package dev.bobbin.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own provider writes the store. */
class PasswordsTest {
    private static final String PROVIDERS = "hadoop.security.credential.provider.path";
    private static final String KEY = "ssl.server.keystore.password";

    @TempDir
    private Path folder;

    private final Map<String, String> site = new HashMap<>(Map.of(KEY, "in clear", "other", "also in clear"));
    private String store;

    @BeforeEach
    void writeStore() throws IOException {
        store = "localjceks://file" + folder.resolve("secrets.jceks");
        var hadoop = new org.apache.hadoop.conf.Configuration(false);
        hadoop.set(PROVIDERS, store);
        CredentialProvider provider =
                CredentialProviderFactory.getProviders(hadoop).get(0);
        provider.createCredentialEntry(KEY, "gehéim".toCharArray());
        provider.flush();
    }

    private Passwords passwords(Map<String, String> environment) {
        return new Passwords(folder, Settings.of(site), environment);
    }

    @Test
    void theFirstProviderThatHasItComesBeforeTheSettings() {
        site.put(PROVIDERS, "jceks://hdfs@nn/s3.jceks, jceks://file/absent, " + store.replace("localjceks", "jceks"));
        Passwords passwords = passwords(Map.of());

        assertThat(passwords.find(KEY)).contains("gehéim");
        assertThat(passwords.find("other")).contains("also in clear");
        assertThat(passwords.faults()).contains("jceks://hdfs@nn/s3.jceks was passed over", "NoSuchFileException");

        site.put("hadoop.security.credential.clear-text-fallback", "false");
        assertThat(passwords(Map.of()).find("other")).isEmpty();
    }

    @Test
    void theStoresOwnPasswordIsInTheEnvironmentOrElseInAFile() throws IOException {
        site.put(PROVIDERS, store);
        site.put("hadoop.security.credstore.java-keystore-provider.password-file", "store.password");
        Files.writeString(folder.resolve("store.password"), "wrong\n");

        Passwords refused = passwords(Map.of());
        assertThat(refused.find(KEY)).contains("in clear");
        assertThat(refused.faults()).contains("password was incorrect");
        assertThat(passwords(Map.of("HADOOP_CREDSTORE_PASSWORD", "none")).find(KEY))
                .contains("gehéim");

        Files.writeString(folder.resolve("store.password"), "none\n");
        assertThat(passwords(Map.of()).find(KEY)).contains("gehéim");
    }
}
