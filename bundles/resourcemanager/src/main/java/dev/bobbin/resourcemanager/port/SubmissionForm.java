package dev.bobbin.resourcemanager.port;

import dev.bobbin.api.cluster.ApplicationId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * An application as it is submitted over REST. What the caller left out is empty, or has Hadoop's default.
 *
 * @param resources the master's size, by the names of the types, each with any unit
 * @param failureWindowMillis negative to forget no failure
 * @param logRules by Hadoop's names for them in REST, such as {@code log-include-pattern}
 */
public record SubmissionForm(
        ApplicationId id,
        String name,
        String type,
        String queue,
        OptionalInt priority,
        List<String> tags,
        boolean isUnmanaged,
        Map<String, String> resources,
        Optional<String> label,
        Optional<String> masterLabel,
        int maxAttempts,
        long failureWindowMillis,
        boolean keepsContainers,
        boolean cancelsTokens,
        Map<String, String> logRules,
        Master master) {
    /**
     * The master's launch context.
     *
     * @param serviceData in Base64, like the secrets
     * @param tokens in Hadoop's URL form
     * @param acls by {@code VIEW_APP} and {@code MODIFY_APP}
     */
    public record Master(
            List<String> commands,
            Map<String, String> environment,
            Map<String, File> files,
            Map<String, String> serviceData,
            Map<String, String> tokens,
            Map<String, String> secrets,
            Map<String, String> acls) {
        @Override
        public String toString() {
            return "a launch context";
        }
    }

    /** A local resource, with Hadoop's words for its type and its visibility. */
    public record File(String uri, String type, String visibility, long size, long timestamp, String pattern) {}
}
