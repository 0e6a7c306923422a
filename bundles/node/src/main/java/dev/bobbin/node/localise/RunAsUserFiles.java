package dev.bobbin.node.localise;

import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.RemoteFiles;
import dev.bobbin.node.port.Submitter;
import dev.bobbin.node.user.RunAsUser;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Fetches for a container's user, on a node that is root's. What is on this machine is read with that user's rights, and a
 * public file with anyone's.
 */
record RunAsUserFiles(RemoteFiles files, RunAsUser runAs, Schemes schemes) implements RemoteFiles {
    @Override
    public void fetch(LocalResource resource, Submitter submitter, Path destination) throws IOException {
        String scheme = schemes.of(resource.source());
        if (schemes.remote().contains(scheme)) {
            files.fetchWithin(schemes.remote(), resource, submitter, destination);
            return;
        }
        if (!scheme.equals("file")) {
            throw new IOException("the node would read it with root's rights. If all files of " + scheme
                    + " are on other machines, an administrator can add it to " + Schemes.MORE_REMOTE);
        }
        Path source = Path.of(resource.source().getPath()).normalize();
        if (!source.isAbsolute()) {
            throw new IOException("a node that changes users takes only absolute file: paths");
        }
        copy(resource.visibility() == LocalResource.Visibility.PUBLIC ? RunAsUser.ANYONE : runAs, source, destination);
        resource.requireUnchanged(Files.getLastModifiedTime(source).toMillis());
    }

    private static void copy(RunAsUser reader, Path source, Path destination) throws IOException {
        if (Files.isRegularFile(source)) {
            read(reader, List.of("cat", "--", source.toString()), destination);
        } else {
            Path archive = destination.resolveSibling(destination.getFileName() + ".tar");
            read(reader, List.of("tar", "--create", "--dereference", "--directory=" + source, "."), archive);
            Archives.untar(archive, destination, false);
            Files.delete(archive);
        }
    }

    private static void read(RunAsUser reader, List<String> command, Path output) throws IOException {
        Path errors = output.resolveSibling(output.getFileName() + ".err");
        ProcessBuilder builder = new ProcessBuilder(reader.become(command))
                .directory(new File("/"))
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        builder.environment().clear();
        Process process = builder.start();
        try {
            if (process.waitFor() != 0) {
                try (BufferedReader lines = Files.newBufferedReader(errors, StandardCharsets.ISO_8859_1)) {
                    throw new IOException("the node reads it as the user "
                            + reader.account().name() + ", who cannot read it: " + lines.readLine());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } finally {
            process.destroyForcibly();
        }
    }
}
