package dev.bobbin.node.user;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.ContainerAccounts;
import dev.bobbin.node.disk.DiskLayout;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.executor.ExecutorFile;
import dev.bobbin.node.executor.LinuxExecutor;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.UnixAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which account each container runs under. Without Kerberos a submitter's name is only a claim, so it chooses no
 * account unless the site says that it may. Thread-safe.
 */
public final class RunAsUsers {
    private static final Logger LOG = LoggerFactory.getLogger(RunAsUsers.class);
    private static final String MODE = "bobbin.nodemanager.container-user";
    private static final String NONSECURE = "yarn.nodemanager.linux-container-executor.nonsecure-mode.";
    private static final String LOCAL_USER = NONSECURE + "local-user";
    private static final String LIMIT_USERS = NONSECURE + "limit-users";
    private static final String USER_PATTERN = NONSECURE + "user-pattern";
    private static final long REMEMBERED_NANOS = Duration.ofSeconds(30).toNanos();

    private final UnixAccount own;
    private final boolean switches;
    private final Optional<String> sharedUser;
    private final Optional<Pattern> allowedNames;
    private final Settings rules;
    private final long leastUid;
    private final Map<String, Known> known = new ConcurrentHashMap<>();
    /** The accounts that an earlier NodeManager chose, by application. */
    private final Map<String, String> adopted = new ConcurrentHashMap<>();

    private record Known(UnixAccount account, long since) {}

    /** Throws {@link ConfigurationException} if the settings ask for what only root can do. */
    public RunAsUsers(Configuration configuration, UnixAccount own) {
        this.own = own;
        Settings settings = configuration.settings();
        boolean usesKerberos = configuration.protection().usesKerberos();
        Optional<Boolean> asksForSubmitters = settings.parse(MODE, this::isSubmitter);
        sharedUser = ContainerAccounts.of(settings).shared();
        switches = asksForSubmitters.orElse(own.isRoot()) && !sharedUser.equals(Optional.of(own.name()));
        allowedNames = settings.parse(USER_PATTERN, Pattern::compile).filter(unused -> !usesKerberos);
        rules = ExecutorFile.find(settings, configuration.directory())
                .map(file -> file.section("").settings())
                .orElse(Settings.EMPTY);
        leastUid = rules.integer("min.user.id", 1000, 1, Long.MAX_VALUE);

        boolean expectsAccounts = LinuxExecutor.isConfigured(settings)
                || own.isRoot()
                || usesKerberos
                || !settings.flag(LIMIT_USERS, true)
                || settings.text(LOCAL_USER).isPresent();
        if (!switches && expectsAccounts) {
            configuration.warn("Every container runs as " + own.name()
                    + ", and can read this node's keys and the other containers' files. A"
                    + " NodeManager that is started as root runs them under other accounts, unless " + MODE
                    + " says otherwise");
        } else if (switches && sharedUser.isEmpty() && !usesKerberos) {
            configuration.warn("Without Kerberos, whoever can submit runs commands as any user they name. Set "
                    + LIMIT_USERS + " to true to prevent it");
        }
    }

    private boolean isSubmitter(String mode) {
        if (!mode.equals("submitter") && !mode.equals("nodemanager")) {
            throw new IllegalArgumentException("'" + mode + "' is neither submitter nor nodemanager");
        }
        if (mode.equals("submitter") && !own.isRoot()) {
            throw new IllegalArgumentException("only a NodeManager that is started as root can change users");
        }
        return mode.equals("submitter");
    }

    /**
     * Lets each application that an earlier NodeManager left keep its account, whatever the settings have become: its
     * containers share a directory that only one account can enter.
     */
    public void adopt(List<Path> localDirectories) {
        for (Path root : own.isRoot() ? localDirectories : List.<Path>of()) {
            try {
                for (Path user : FileTrees.list(root.resolve(DiskLayout.USERS))) {
                    for (Path application : FileTrees.list(user.resolve("appcache"))) {
                        // One of root's may be one that was never handed over.
                        if (!Files.getAttribute(application, "unix:uid", NOFOLLOW_LINKS)
                                .equals(0)) {
                            adopted.put(
                                    application.getFileName().toString(),
                                    Files.getOwner(application, NOFOLLOW_LINKS).getName());
                        }
                    }
                }
            } catch (IOException e) {
                LOG.warn("Cannot look for applications in {}: {}", root, FileTrees.explain(e));
            }
        }
    }

    /** For the node's report, if it changes users. */
    public Optional<String> phrase() {
        return switches ? Optional.of("containers run as " + sharedUser.orElse("their submitters")) : Optional.empty();
    }

    /** The name of a container's account, without a look at the name service. */
    public String accountName(Launch launch) {
        return adopted.getOrDefault(
                launch.id().application().toString(), switches ? sharedUser.orElse(launch.user()) : own.name());
    }

    /**
     * This may wait for a name service.
     *
     * @throws IOException with a message for the submitter, who may not run containers here
     */
    public RunAsUser of(Launch launch) throws IOException {
        String submitter = launch.user();
        if (allowedNames.isPresent() && !allowedNames.get().matcher(submitter).matches()) {
            throw new IOException("The user name '" + submitter + "' does not match " + USER_PATTERN + ", which is '"
                    + allowedNames.get() + "'.");
        }
        String name = accountName(launch);
        boolean isSubmitters = switches && sharedUser.isEmpty() && name.equals(submitter);
        if (isSubmitters) {
            admit(account(name));
        }
        return runAs(name);
    }

    /** Stands for all who run containers here. */
    RunAsUser typical() throws IOException {
        return switches && sharedUser.isEmpty()
                ? RunAsUser.ANYONE
                : runAs(switches ? sharedUser.orElseThrow() : own.name());
    }

    private RunAsUser runAs(String name) throws IOException {
        UnixAccount account = name.equals(own.name()) ? own : account(name);
        return account.uid() == own.uid() ? new RunAsUser(own, false) : new RunAsUser(account, true);
    }

    private void admit(UnixAccount account) throws IOException {
        List<String> banned = rules.find("banned.users").isPresent()
                ? rules.list("banned.users")
                : List.of("yarn", "mapred", "hdfs", "bin");
        if (banned.contains(account.name())) {
            throw new IOException("The user " + account.name()
                    + " may not run containers on this node (banned.users in container-executor.cfg).");
        }
        if (account.uid() < leastUid && !rules.list("allowed.system.users").contains(account.name())) {
            throw new IOException("The user " + account.name() + " is a system user, with a uid below " + leastUid
                    + ", and may not run containers on this node."
                    + " Submit as another, or see min.user.id and allowed.system.users in container-executor.cfg, and "
                    + MODE + ".");
        }
    }

    private UnixAccount account(String name) throws IOException {
        Known last = known.get(name);
        if (last == null || System.nanoTime() - last.since() > REMEMBERED_NANOS) {
            last = new Known(UnixAccount.named(name).orElseThrow(() -> noAccount(name)), System.nanoTime());
            known.put(name, last);
        }
        return last.account();
    }

    private IOException noAccount(String name) {
        return new IOException("The user " + name + " has no account on this node, which runs "
                + (sharedUser.equals(Optional.of(name))
                        ? "all containers as that user (" + LOCAL_USER + ")."
                        : "each container as its submitter (" + MODE + ")."));
    }

    public boolean switchesUsers() {
        return switches;
    }
}
