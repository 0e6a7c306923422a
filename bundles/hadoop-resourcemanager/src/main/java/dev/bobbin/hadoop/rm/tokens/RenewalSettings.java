package dev.bobbin.hadoop.rm.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a submission's {@code tokens_conf}, by which it tells how to reach another cluster's file system. The daemon acts on it
 * with its own rights, so it takes no class, file or principal of the submitter's choice, and no variable that could name a secret.
 */
final class RenewalSettings {
    private static final Logger LOG = LoggerFactory.getLogger(RenewalSettings.class);
    private static final Pattern ADDRESSING = Pattern.compile(
            "dfs\\.(nameservices|ha\\.namenodes\\..+|namenode\\.rpc-address.*|client\\.failover\\.resolve-needed\\..+)"
                    + "|ozone\\.om\\.(service\\.ids|nodes\\..+|address.*)");
    private static final String PROXY_PROVIDER = "dfs.client.failover.proxy.provider.";
    private static final Pattern HADOOPS_PROXY_PROVIDER =
            Pattern.compile("org\\.apache\\.hadoop\\.hdfs\\.server\\.namenode\\.ha\\.\\w+ProxyProvider\\w*");
    private static final String PRINCIPAL = "dfs.namenode.kerberos.principal";

    /** With any other, the submitter's server could get the daemon's Kerberos proof for another service or host. */
    private static final Pattern NAMENODE = Pattern.compile("(nn|hdfs)/_HOST@[\\w.-]+");

    private RenewalSettings() {}

    /** The site's settings, under the submission's if it has any. */
    static Configuration of(Submission submission, Configuration site) throws IOException {
        ByteString bytes = SubmissionContext.of(submission).master().getTokensConf();
        if (bytes.isEmpty()) {
            return site;
        }
        int limit = site.getInt(
                YarnConfiguration.RM_DELEGATION_TOKEN_MAX_CONF_SIZE,
                YarnConfiguration.DEFAULT_RM_DELEGATION_TOKEN_MAX_CONF_SIZE_BYTES);
        if (bytes.size() > limit) {
            throw new IOException("The settings for renewing tokens have " + bytes.size() + " bytes, and "
                    + YarnConfiguration.RM_DELEGATION_TOKEN_MAX_CONF_SIZE + " allows " + limit + ".");
        }
        Map<String, String> given = parse(bytes);
        List<String> left = given.keySet().stream()
                .filter(key -> !isTaken(key, given.getOrDefault(key, ""), site))
                .toList();
        if (!left.isEmpty()) {
            LOG.warn("The tokens of {} are renewed without its settings {}", submission.id(), left);
        }
        left.forEach(given::remove);
        Configuration hadoop = new Configuration(site);
        given.forEach(hadoop::set);
        return hadoop;
    }

    private static boolean isTaken(String key, String value, Configuration site) {
        if (value.equals(site.getRaw(key))) {
            return true;
        }
        if (key.startsWith(PROXY_PROVIDER)) {
            return HADOOPS_PROXY_PROVIDER.matcher(value.strip()).matches();
        }
        if (key.equals(PRINCIPAL)) {
            return NAMENODE.matcher(value.strip()).matches();
        }
        return ADDRESSING.matcher(key).matches() && !value.contains("${");
    }

    /** The form that {@link Configuration#write} has. Hadoop's reader would set aside whatever length a field claims. */
    private static Map<String, String> parse(ByteString bytes) throws IOException {
        DataInputStream in = new DataInputStream(bytes.newInput());
        Map<String, String> settings = new TreeMap<>();
        try {
            for (int count = WritableUtils.readVInt(in); count > 0; count--) {
                settings.put(text(in), text(in));
                for (int sources = in.readInt(); sources > 0; sources--) {
                    in.skipNBytes(in.readInt());
                }
            }
        } catch (IOException e) {
            throw new IOException("The settings for renewing tokens are not a configuration in Hadoop's format.", e);
        }
        return settings;
    }

    private static String text(DataInputStream in) throws IOException {
        int length = WritableUtils.readVInt(in);
        if (length < 0 || length > in.available()) {
            throw new EOFException();
        }
        return new String(in.readNBytes(length), UTF_8);
    }
}
