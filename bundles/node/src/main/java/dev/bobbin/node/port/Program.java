package dev.bobbin.node.port;

import java.util.List;
import java.util.Map;

/**
 * What a container runs, as the application wrote it.
 *
 * @param command words of shell text
 * @param files by the name that each has in the working directory
 */
public record Program(
        List<String> command,
        Map<String, String> environment,
        Map<String, LocalResource> files,
        RetryContext retries) {}
