package dev.bobbin.resourcemanager.port;

import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ManagerServices;
import dev.bobbin.resourcemanager.service.PolicyService;

/**
 * The parts of an active ResourceManager that its routes use.
 *
 * @param store for waiting until a change of policies is durable
 */
public record ActiveManager(
        ManagerServices services, PolicyService policies, ApplicationStore store, HadoopFormats hadoop) {}
