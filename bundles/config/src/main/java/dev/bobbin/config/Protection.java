package dev.bobbin.config;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.util.List;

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
        boolean usesKerberos =
                oneOf(settings, AUTHENTICATION, List.of("simple", "kerberos")).equals("kerberos");
        return new Protection(
                usesKerberos, httpPolicy(settings).equals("HTTPS_ONLY"), settings.flag(ACLS, usesKerberos));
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

    /** Whether the web servers, which then go by HTTP, each have a port for HTTPS too. */
    static boolean addsTls(Settings settings) {
        return httpPolicy(settings).equals("HTTP_AND_HTTPS");
    }

    private static String httpPolicy(Settings settings) {
        return oneOf(settings, HTTP_POLICY, List.of("HTTP_ONLY", "HTTPS_ONLY", "HTTP_AND_HTTPS"));
    }

    /** The first choice is the default. */
    private static String oneOf(Settings settings, String key, List<String> choices) {
        return settings.parse(
                        key,
                        text -> choices.stream()
                                .filter(text::equalsIgnoreCase)
                                .findFirst()
                                .orElseThrow(() -> new IllegalArgumentException(
                                        "'" + text + "' is not supported; use " + String.join(" or ", choices))))
                .orElse(choices.get(0));
    }

    /** The same, for a web port that speaks TLS. */
    public Protection withTls() {
        return new Protection(usesKerberos, true, appliesAcls);
    }

    /** The URL of a web server at {@code host:port}, without a final slash. */
    public String url(String authority) {
        return (usesTls ? "https://" : "http://") + authority;
    }
}
