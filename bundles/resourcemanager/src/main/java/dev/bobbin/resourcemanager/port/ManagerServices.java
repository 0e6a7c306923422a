package dev.bobbin.resourcemanager.port;

import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.label.LabelEditor;
import dev.bobbin.resourcemanager.master.MasterRegistry;
import dev.bobbin.resourcemanager.membership.Membership;
import dev.bobbin.resourcemanager.membership.NodeRegistry;
import dev.bobbin.resourcemanager.policy.RefreshService;
import dev.bobbin.resourcemanager.recovery.StateBackup;
import dev.bobbin.resourcemanager.usage.UsageAccounts;

/** All that an active ResourceManager offers its edges, but for its policies. */
public record ManagerServices(
        ClientServices clients,
        MasterRegistry masters,
        NodeRegistry nodes,
        Membership nodeAdmin,
        LabelEditor labels,
        UsageAccounts usage,
        RefreshService refresh,
        StateBackup backup) {}
