package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Makes the {@link AdmissionChain} of one change. It notes every fault, and a chain with faults must not be used. */
record AdmissionLoader(PolicyLoader loader, Configuration configuration, Faults faults, Consumer<String> warnings) {
    AdmissionChain load(List<AvailablePlugin> plugins) {
        List<GuardedAdmission> policies = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (AvailablePlugin plugin : plugins) {
            if (names.add(plugin.name())) {
                faults.check(() -> policies.add(load(plugin)));
            } else {
                faults.add("The admission policy " + plugin.name() + " is named twice.");
            }
        }
        return new AdmissionChain(policies);
    }

    private GuardedAdmission load(AvailablePlugin plugin) {
        PolicyContext context = new PolicyContext(configuration);
        try {
            return GuardedAdmission.load(loader, plugin, context);
        } finally {
            context.warnings().forEach(warnings);
        }
    }

    /** What the settings ask for. At a start, a name that may be of a plugin that is left out refuses all submissions. */
    AdmissionChain loadConfigured(boolean isStart) {
        Settings settings = configuration.settings();
        String list = AdmissionChoice.configuredIn(settings);
        List<AvailablePlugin> plugins = new ArrayList<>();
        List<String> names = list.isEmpty() ? List.of() : AdmissionChain.namesIn(list);
        if (isStart && !loader.catalog().leftOut().isEmpty()) {
            return loadAgain(
                    names.stream()
                            .map(name -> new PluginId(PluginKind.ADMISSION, name, ""))
                            .toList(),
                    true);
        }
        for (String name : names) {
            loader.catalog()
                    .find(PluginKind.ADMISSION, name)
                    .ifPresentOrElse(
                            plugins::add,
                            () -> faults.add(settings.find(AdmissionChoice.SETTING)
                                    .orElseThrow()
                                    .fault(loader.catalog().unknown(PluginKind.ADMISSION, name))));
        }
        return load(plugins);
    }

    /**
     * An earlier chain: the very versions, or else the newest of their names.
     *
     * @param isStart then an installed policy that has gone or fails is no fault, since running work needs its ResourceManager.
     *     It refuses all submissions instead
     */
    AdmissionChain loadAgain(List<PluginId> chain, boolean isStart) {
        List<GuardedAdmission> policies = new ArrayList<>();
        for (PluginId id : chain) {
            Optional<AvailablePlugin> plugin =
                    id.in(loader.catalog()).or(() -> loader.catalog().find(id.kind(), id.name()));
            try {
                policies.add(load(plugin.orElseThrow(() -> new ConfigurationException(
                        "The admission policy " + id.name() + " was chosen earlier, and is no longer installed."))));
            } catch (ConfigurationException e) {
                if (!isStart || plugin.filter(AvailablePlugin::isBuiltIn).isPresent()) {
                    e.faults().forEach(faults::add);
                } else {
                    warnings.accept("Every submission is refused until 'bobbin policy use admission NAME' or a refresh"
                            + " succeeds. " + e.getMessage());
                    policies.add(GuardedAdmission.missing(loader, id, String.valueOf(e.getMessage())));
                }
            }
        }
        return new AdmissionChain(policies);
    }
}
