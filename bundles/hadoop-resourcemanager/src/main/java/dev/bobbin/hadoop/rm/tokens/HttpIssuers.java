package dev.bobbin.hadoop.rm.tokens;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The servers at which tokens may be renewed over HTTP. A submitter writes a token's address, and whoever listens there gets
 * the daemon's Kerberos proof, which every web port of that host accepts. So the site must have named the address.
 */
record HttpIssuers(Configuration site) {
    static final String MORE = "bobbin.resourcemanager.token-issuers";

    static final Set<String> KINDS_OF_WEB_HDFS = Set.of("WEBHDFS delegation", "SWEBHDFS delegation");

    private static final String KIND_OF_KMS = "kms-dt";
    private static final Pattern KMS = Pattern.compile("kms://https?@([\\w.;-]+):(\\d+)(/[\\w/.-]*)?");
    private static final Pattern NAMESERVICE = Pattern.compile("ha-s?webhdfs:(.*)");
    private static final Pattern AUTHORITY = Pattern.compile("(.+):(\\d{1,5})");

    static boolean issue(Token<?> token) {
        String kind = token.getKind().toString();
        return KINDS_OF_WEB_HDFS.contains(kind) || kind.equals(KIND_OF_KMS) || kind.equals("TIMELINE_DELEGATION_TOKEN");
    }

    /** Whether the token's renewer would call only servers that the site has named. */
    boolean include(Token<?> token) {
        String service = token.getService().toString();
        if (token.getKind().toString().equals(KIND_OF_KMS)) {
            // For any other form, its renewer goes by the site's settings.
            return !service.startsWith("kms:/") || serversOfKms(service).allMatch(this::isNamed);
        }
        Matcher nameservice = NAMESERVICE.matcher(service);
        if (nameservice.matches()) {
            return site.getTrimmedStringCollection("dfs.nameservices").contains(nameservice.group(1));
        }
        return service.isEmpty() || isNamed(service);
    }

    /** An address in another form stands for itself. */
    private static Stream<String> serversOfKms(String address) {
        Matcher kms = KMS.matcher(address);
        return kms.matches()
                ? Stream.of(kms.group(1).split(";", -1)).map(host -> host + ":" + kms.group(2))
                : Stream.of(address);
    }

    /** Only the site's names are resolved. What a submitter's name stands for could change after the check. */
    private boolean isNamed(String server) {
        List<String> named = named();
        return named.stream().anyMatch(server::equalsIgnoreCase)
                || named.stream().flatMap(HttpIssuers::numeric).anyMatch(server::equals);
    }

    private List<String> named() {
        List<String> named = new ArrayList<>(site.getTrimmedStringCollection(MORE));
        Stream.of("hadoop.security.key.provider.path", "dfs.encryption.key.provider.uri")
                .flatMap(key -> serversOfKms(site.getTrimmed(key, "")))
                .forEach(named::add);
        named.add(site.getTrimmed(YarnConfiguration.TIMELINE_SERVICE_WEBAPP_ADDRESS, ""));
        named.add(site.getTrimmed(YarnConfiguration.TIMELINE_SERVICE_WEBAPP_HTTPS_ADDRESS, ""));
        named.addAll(site.getValByRegex("^dfs\\.namenode\\.https?-address").values());
        return named.stream().map(String::strip).toList();
    }

    private static Stream<String> numeric(String server) {
        Matcher parts = AUTHORITY.matcher(server);
        return parts.matches()
                ? Stream.ofNullable(new InetSocketAddress(parts.group(1), 0).getAddress())
                        .map(address -> address.getHostAddress() + ":" + parts.group(2))
                : Stream.empty();
    }
}
