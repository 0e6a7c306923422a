package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.report.ApplicationReport;

/** An application, and whether the caller may see more of it than its name, owner, queue, state and times. */
public record VisibleApplication(ApplicationReport application, boolean isViewable) {}
