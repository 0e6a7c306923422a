package dev.bobbin.hadoop.node.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.List;
import java.util.Set;

/** Aggregation to this machine's own disk, which knows nothing of Hadoop's users. A node that changes users must see to them itself. */
final class LocalArchive {
    private static final Set<PosixFilePermission> READABLE = PosixFilePermissions.fromString("rwxr-xr-x");

    private LocalArchive() {}

    /** Hadoop would make the root of the archive writable by all, and so let a user lead root elsewhere with a link. */
    static void claim(org.apache.hadoop.fs.Path root) throws IOException {
        Path directory = Files.createDirectories(local(root), PosixFilePermissions.asFileAttribute(READABLE));
        if (!Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                        .equals(0)
                || Files.getPosixFilePermissions(directory).contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new IOException(directory
                    + " must belong to root, and be writable by nobody else, since the NodeManager changes users");
        }
    }

    /** Lets an application's user, if this machine knows it, read an upload. */
    static void handOver(org.apache.hadoop.fs.Path root, org.apache.hadoop.fs.Path upload, String user)
            throws IOException {

        Path file = local(upload);
        UserPrincipal owner;
        try {
            owner = file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user);
        } catch (UserPrincipalNotFoundException e) {
            return;
        }
        Path checksums = file.resolveSibling("." + file.getFileName() + ".crc");
        for (Path each : Files.exists(checksums) ? List.of(file, checksums) : List.of(file)) {
            Files.setOwner(Files.setPosixFilePermissions(each, PosixFilePermissions.fromString("rw-------")), owner);
        }
        for (Path above = file.getParent(); above != null && above.startsWith(local(root)); above = above.getParent()) {
            Files.setPosixFilePermissions(above, READABLE);
        }
    }

    private static Path local(org.apache.hadoop.fs.Path path) {
        return Path.of(path.toUri().getPath()).toAbsolutePath();
    }
}
