package dev.bobbin.client.model;

import java.util.List;

/** Some of the applications that a search has found, newest first, and how many it has found in all. */
public record ApplicationPage(int total, List<ApplicationInfo> applications) {}
