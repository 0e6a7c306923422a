package dev.bobbin.node.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a container has been given, for a runtime that must bring it into a file system of its own.
 *
 * @param facts the variables that an application cannot replace
 * @param files its localised resources, by the names that the application gave them
 * @param writable the directories of its application and its logs
 * @param readOnly the caches into which its links lead
 */
public record ContainerSetup(
        Workspace space,
        Map<String, String> facts,
        Map<String, Path> files,
        List<Path> writable,
        List<Path> readOnly) {}
