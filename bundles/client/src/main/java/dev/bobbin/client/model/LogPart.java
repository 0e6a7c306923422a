package dev.bobbin.client.model;

/**
 * A part of a log. It begins and ends between characters.
 *
 * @param size of the whole log, in bytes like the positions
 */
public record LogPart(long size, long start, long end, String text) {}
