package dev.bobbin.hadoop.wire;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.KeyStores;
import dev.bobbin.config.Links;
import dev.bobbin.config.Managers;
import dev.bobbin.config.Passwords;
import dev.bobbin.hadoop.site.SiteHadoop;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Hands our configuration to Hadoop's code. */
public final class HadoopSettings {
    private HadoopSettings() {}

    /**
     * Our settings and addresses over Hadoop's defaults. It also points Hadoop's static security classes at the result,
     * so call it before any other use of Hadoop.
     */
    public static YarnConfiguration of(Configuration configuration) {
        return HadoopContext.call(() -> {
            HadoopShutdown.prepare();
            YarnConfiguration hadoop = translate(configuration);
            SecurityUtil.setConfiguration(hadoop);
            try {
                UserGroupInformation.setConfiguration(hadoop);
            } catch (NumberFormatException e) {
                throw new ConfigurationException(
                        "A setting under hadoop.security or hadoop.kerberos is not a valid number: " + e.getMessage());
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException("Kerberos is not set up on this machine: " + Causes.rootCause(e)
                        + ". Write /etc/krb5.conf, or put -Djava.security.krb5.conf=FILE in BOBBIN_OPTS.");
            }
            return hadoop;
        });
    }

    /** Like {@link #of}, and changes nothing in Hadoop. Call it in the {@link HadoopContext}. */
    public static YarnConfiguration translate(Configuration configuration) {
        YarnConfiguration hadoop = new YarnConfiguration();
        boolean hasPolicy =
                configuration.settings().flag(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHORIZATION, false);
        for (Setting setting :
                (hasPolicy ? configuration.settingsWith(ServicePolicy.FILE) : configuration.settings()).all()) {
            hadoop.set(setting.key(), setting.value(), setting.source());
        }
        addClientTls(configuration, hadoop);
        SiteHadoop.attach(hadoop, configuration.settings(), configuration.directory());
        for (Endpoint endpoint : Endpoint.values()) {
            String key = endpoint.key(configuration.protection());
            hadoop.set(key, Links.authority(configuration.address(endpoint)));
            for (String id : Managers.ids(configuration.settings())) {
                hadoop.set(
                        key + "." + id,
                        Links.authority(configuration.ofManager(id).address(endpoint)));
            }
        }
        return hadoop;
    }

    /** Hadoop would look for {@code ssl-client.xml} on its class path, and goes by its settings if it is not there. */
    private static void addClientTls(Configuration configuration, YarnConfiguration hadoop) {
        // Only what needs TLS is to fail over a fault in the file.
        Settings tls = new Faults().read(() -> KeyStores.clientSettings(configuration), Settings.EMPTY);
        tls.all().stream()
                .filter(setting -> setting.key().startsWith("ssl.client."))
                .forEach(setting -> hadoop.set(setting.key(), setting.value(), setting.source()));
        String key = "ssl.client.truststore.password";
        new Passwords(configuration.directory(), tls).find(key).ifPresent(password -> hadoop.set(key, password));
    }
}
