package dev.bobbin.client.model;

import java.util.List;

/**
 * The logs of an application that have been found.
 *
 * @param gaps what could not be looked at, a sentence each
 */
public record LogsInfo(List<Entry> logs, List<String> gaps) {
    /** One file. Its node is empty once it has been aggregated. */
    public record Entry(String container, String file, long size, String node) {}
}
