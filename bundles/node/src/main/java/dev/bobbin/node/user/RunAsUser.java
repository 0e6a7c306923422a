package dev.bobbin.node.user;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.process.Command;
import dev.bobbin.node.process.UnixAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The account that a container runs under. A node that is root's never goes by a path through a directory that this user can
 * write to: it builds things where only it can reach, and then hands them over.
 *
 * @param isSwitched whether that is another than the NodeManager's own
 */
public record RunAsUser(UnixAccount account, boolean isSwitched) {
    /** Has the rights that every account has. */
    public static final RunAsUser ANYONE =
            new RunAsUser(new UnixAccount("nobody", 65_534, List.of(65_534L), false), true);

    private static final String HAND_OVER = "chown -h -- \"$0\" \"$1\" \"$2\" \"$3\" && shift 3 && exec \"$@\"";

    /** The permissions of the node's own directories that lie on the way to this user's. */
    public String parentPermissions() {
        // A root node that changes no users may have adopted applications that run under other accounts.
        return isSwitched || account.isRoot() ? "rwxr-xr-x" : "rwxr-x---";
    }

    /**
     * The same user, in these groups too.
     *
     * @throws IOException if the node lacks the right to that
     */
    public RunAsUser inGroups(List<Long> more) throws IOException {
        List<Long> groups = Stream.concat(account.groups().stream(), more.stream())
                .distinct()
                .toList();
        if (account.groups().containsAll(more)) {
            return this;
        }
        if (!isSwitched && !account.isRoot()) {
            throw new IOException("Its devices need the groups " + more + ". Put the NodeManager's user "
                    + account.name() + " in them, or start the NodeManager as root.");
        }
        return new RunAsUser(new UnixAccount(account.name(), account.uid(), groups, false), true);
    }

    /** A command that takes this user's rights, and no others, and becomes the given one. */
    public List<String> become(List<String> command) {
        List<String> words = new ArrayList<>();
        if (isSwitched) {
            words.addAll(List.of(
                    "setpriv",
                    "--reuid=" + account.uid(),
                    "--regid=" + account.gid(),
                    "--groups=" + account.groups().stream().map(String::valueOf).collect(Collectors.joining(",")),
                    "--inh-caps=-all",
                    "--"));
        } else if (account.passesOnCapabilities()) {
            // They were given to the NodeManager for making cgroups.
            words.addAll(List.of("setpriv", "--inh-caps=-all", "--"));
        }
        words.addAll(command);
        return words;
    }

    /** Hands over one file or directory, without its content. A link is not followed. */
    public Path give(Path path) throws IOException {
        if (isSwitched) {
            own(path, account.uid(), account.gid());
        }
        return path;
    }

    /** Hands over a tree that this user has never had access to. */
    public void giveTree(Path top) throws IOException {
        if (isSwitched && Files.isDirectory(top, NOFOLLOW_LINKS)) {
            for (Path entry : FileTrees.list(top)) {
                giveTree(entry);
            }
        }
        give(top);
    }

    /** Takes a directory back, so that the node may safely write to some files in it. */
    public void reclaim(Path directory, List<Path> files) throws IOException {
        if (!isSwitched) {
            return;
        }
        own(directory, 0, 0);
        FileTrees.permit(directory, "rwx------");
        for (Path file : files) {
            if (!Files.isRegularFile(file, NOFOLLOW_LINKS)
                    || !Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS).equals(1)) {
                Files.deleteIfExists(file);
            }
        }
    }

    /** The same command, which gets the directory of its output only once the node has opened that. */
    public Command withLogs(Path logs, Command command) throws IOException {
        if (!isSwitched) {
            return command;
        }
        reclaim(logs, List.of(command.out(), command.err()));
        List<String> words = new ArrayList<>(List.of(
                "/bin/sh",
                "-c",
                HAND_OVER,
                "+" + account.uid() + ":+" + account.gid(),
                command.out().toString(),
                command.err().toString(),
                logs.toString()));
        words.addAll(command.words());
        return new Command(words, command.directory(), command.environment(), command.out(), command.err());
    }

    private static void own(Path path, long uid, long gid) throws IOException {
        Files.setAttribute(path, "unix:gid", (int) gid, NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:uid", (int) uid, NOFOLLOW_LINKS);
    }
}
