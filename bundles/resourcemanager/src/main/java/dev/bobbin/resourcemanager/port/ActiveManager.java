package dev.bobbin.resourcemanager.port;

import dev.bobbin.resourcemanager.policy.PolicyService;

/** The parts of an active ResourceManager that its routes use. */
public record ActiveManager(ManagerServices services, PolicyService policies, HadoopFormats hadoop) {}
