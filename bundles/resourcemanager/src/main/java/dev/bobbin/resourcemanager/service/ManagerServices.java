package dev.bobbin.resourcemanager.service;

/** All that an active ResourceManager offers its edges, but for its policies. */
public record ManagerServices(
        ClientServices clients,
        MasterService masters,
        NodeService nodes,
        NodeAdminService nodeAdmin,
        LabelService labels,
        RefreshService refresh) {}
