package dev.bobbin.node.localise;

import java.nio.file.Path;
import java.util.Map;

/**
 * A container's files, on the local disk.
 *
 * @param paths by the name that each has in the working directory
 * @param counters bytes fetched, bytes found in the cache, files fetched, files found and milliseconds, with commas between
 */
public record LocalisedFiles(Map<String, Path> paths, String counters) {}
