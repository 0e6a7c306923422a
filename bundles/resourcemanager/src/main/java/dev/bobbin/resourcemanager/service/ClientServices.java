package dev.bobbin.resourcemanager.service;

/** All that an active ResourceManager offers its clients, over RPC and over HTTP alike. */
public record ClientServices(
        ApplicationControl control, ApplicationReports applications, AccessChecks access, ClusterReports cluster) {}
