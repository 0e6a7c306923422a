package dev.bobbin.resourcemanager.takeover;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.resourcemanager.port.HadoopStores;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what a start would import from Hadoop's stores, or why they would stop it. It takes no lock and changes nothing, so either ResourceManager may be running. */
@Component(service = ImportCheck.class)
public final class ImportCheck {
    private static final Logger LOG = LoggerFactory.getLogger(ImportCheck.class);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final HadoopStores hadoop;
    private final LoginService login;
    private final OwnStore own;

    /** Copies the store that a start would go on with. */
    public interface OwnStore {
        Store copy(Configuration configuration) throws IOException;
    }

    /**
     * What was found.
     *
     * @param lines a heading and a line for each store; nothing if there is none
     * @param queues those that the next start would take from Hadoop
     * @param objection why the next start would refuse to go on with its own state
     */
    public record Preview(List<String> lines, Optional<StoredQueues> queues, Optional<String> objection) {
        public static final Preview NONE = new Preview(List.of(), Optional.empty(), Optional.empty());
    }

    @Activate
    public ImportCheck(@Reference HadoopStores hadoop, @Reference LoginService login, @Reference OwnStore own) {
        this.hadoop = hadoop;
        this.login = login;
        this.own = own;
    }

    /**
     * Reads the stores.
     *
     * @param mustStartHere otherwise a store that cannot be reached is only warned of. So is always one that is merely slow
     * @throws ConfigurationException if a store would stop the start
     */
    public Preview preview(Configuration configuration, boolean mustStartHere, Consumer<String> warnings) {
        if (!hadoop.areNamed(configuration)) {
            return Preview.NONE;
        }
        boolean isFirstStart = !new StateFolderMirror(configuration.stateDirectory()).hasToken();
        List<String> stores = new CopyOnWriteArrayList<>();
        HadoopStores.Content content;
        try {
            content = TimeLimit.call(PATIENCE, () -> {
                logIn(configuration);
                return hadoop.read(configuration, User::named, line -> stores.add("  " + line));
            });
        } catch (IOException e) {
            boolean isFault = e instanceof HadoopStores.BadStoreException
                    || (mustStartHere && !(e.getCause() instanceof TimeoutException));
            if (isFirstStart && isFault) {
                throw new ConfigurationException(TakeOver.refusal(e));
            }
            warnings.accept(
                    "A start that has to import Hadoop's stores stops unless it can read them. " + e.getMessage());
            return Preview.NONE;
        }
        if (!stores.isEmpty()) {
            stores.add(
                    0,
                    isFirstStart
                            ? "The first start imports from Hadoop:"
                            : "Bobbin has run here, so a start imports from Hadoop only after 'bobbin store export' or 'bobbin store import':");
        }
        return new Preview(
                List.copyOf(stores),
                content.queues().filter(queues -> isFirstStart),
                isFirstStart || content.applications().isEmpty()
                        ? Optional.empty()
                        : objection(configuration, warnings));
    }

    private Optional<String> objection(Configuration configuration, Consumer<String> warnings) {
        try {
            return TimeLimit.call(
                    PATIENCE, () -> new TakeOver(hadoop, configuration, own.copy(configuration)).objection());
        } catch (IOException e) {
            warnings.accept("It is not known whether Hadoop's store would stop a start. " + e.getMessage());
            return Optional.empty();
        }
    }

    /** One who may not read the daemon's keytab goes on with a ticket of their own. */
    private void logIn(Configuration configuration) {
        try {
            login.logIn(configuration, Endpoint.WEB);
        } catch (IOException | ConfigurationException e) {
            LOG.debug("Hadoop's stores are read as the caller: {}", e.getMessage());
        }
    }
}
