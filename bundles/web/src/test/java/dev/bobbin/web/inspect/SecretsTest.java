package dev.bobbin.web.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private final Secrets secrets = new Secrets(Settings.of(
            Map.of("db.password", " hunter22 ", "hadoop.security.sensitive-config-keys", "\\.pin$,\n other")));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ssl.server.keystore.keypassword",
                "javax.net.ssl.keyStorePassword",
                "fs.s3a.secret.key",
                "fs.s3a.session.token",
                "fs.azure.account.key.x.blob.core.windows.net",
                "fs.azure.sas.c.x.net",
                "hadoop.zk.auth",
                "yarn.resourcemanager.zk-auth",
                "ssl.keystore.pass",
                "fs.adl.oauth2.credential",
                "acme.pin",
                "AWS_SESSION_TOKEN"
            })
    void aSecretsValueIsMasked(String name) {
        assertThat(secrets.mask(name, "x")).isEqualTo("******");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /etc/yarn.keytab                        | /etc/yarn.keytab
            org.hunter22.Main                       | org.hunter22.Main
            digest:rm:c2VjcmV0=:rwcda,sasl:yarn:r   | digest:rm:******:rwcda,sasl:yarn:r
            -Xmx1g -Dx.password=p=w -Dy=1           | -Xmx1g -Dx.password=****** -Dy=1
            A=1,OPTS=-DTOKEN="a b" c                | A=1,OPTS=-DTOKEN=****** c
            jdbc:pg://ann:pw@db:5432/x?ssl=1&pwd=pw | jdbc:pg://ann:******@db:5432/x?ssl=1&pwd=******
            http://host:80/a@b                      | http://host:80/a@b
            """)
    void soIsOneWithinAnotherValue(String value, String shown) {
        assertThat(secrets.mask("yarn.resourcemanager.keytab", value)).isEqualTo(shown);
    }

    @Test
    void aMalformedPatternIsRefusedByItsSetting() {
        assertThatThrownBy(() -> new Secrets(Settings.of(Map.of("hadoop.security.sensitive-config-keys", "("))))
                .hasMessageContaining("sensitive-config-keys");
    }
}
