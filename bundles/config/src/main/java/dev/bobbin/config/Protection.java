package dev.bobbin.config;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;

/**
 * Which of Hadoop's means of protection the settings turn on.
 *
 * @param usesTls whether the web ports speak HTTPS
 * @param appliesAcls whether access lists hold, as they do under Kerberos unless they are turned off
 */
public record Protection(boolean usesKerberos, boolean usesTls, boolean appliesAcls) {
    static final String AUTHENTICATION = "hadoop.security.authentication";
    static final String ACLS = "yarn.acl.enable";
    private static final String HTTP_POLICY = "yarn.http.policy";

    /** Throws {@link ConfigurationException} for a kind of protection that Bobbin lacks. */
    public static Protection of(Settings settings) {
        boolean usesKerberos = isSecond(settings, AUTHENTICATION, "simple", "kerberos");
        return new Protection(
                usesKerberos,
                isSecond(settings, HTTP_POLICY, "HTTP_ONLY", "HTTPS_ONLY"),
                settings.flag(ACLS, usesKerberos));
    }

    /**
     * The administrators besides the daemon's user, who always is one. Where {@code yarn.admin.acl} is not set, that is
     * nobody under access lists or Kerberos, and otherwise everyone.
     */
    public static AccessList administrators(Settings settings) {
        Protection protection = of(settings);
        return settings.find("yarn.admin.acl")
                .map(setting -> AccessList.parse(setting.value()))
                .orElse(protection.usesKerberos || protection.appliesAcls ? AccessList.NOBODY : AccessList.EVERYONE);
    }

    private static boolean isSecond(Settings settings, String key, String first, String second) {
        return settings.parse(key, text -> {
                    if (!text.equalsIgnoreCase(first) && !text.equalsIgnoreCase(second)) {
                        throw new IllegalArgumentException(
                                "'" + text + "' is not supported; use " + first + " or " + second);
                    }
                    return text.equalsIgnoreCase(second);
                })
                .orElse(false);
    }

    /** The URL of a web server at {@code host:port}, without a final slash. */
    public String url(String authority) {
        return (usesTls ? "https://" : "http://") + authority;
    }
}
