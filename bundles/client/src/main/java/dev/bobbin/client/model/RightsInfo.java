package dev.bobbin.client.model;

/** What the caller may do with an application. */
public record RightsInfo(boolean view, boolean modify) {}
