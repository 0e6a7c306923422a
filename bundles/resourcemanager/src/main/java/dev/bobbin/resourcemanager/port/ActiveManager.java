package dev.bobbin.resourcemanager.port;

import dev.bobbin.resourcemanager.policy.PolicyManager;

/** The parts of an active ResourceManager that its routes use. */
public record ActiveManager(ManagerServices services, PolicyManager policies, HadoopFormats hadoop) {}
