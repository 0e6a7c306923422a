package dev.bobbin.resourcemanager.port;

import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.rollout.DeviceRollouts;

/** The parts of an active ResourceManager that its routes use. */
public record ActiveManager(
        ManagerServices services, PolicyManager policies, DeviceRollouts rollouts, HadoopFormats hadoop) {}
