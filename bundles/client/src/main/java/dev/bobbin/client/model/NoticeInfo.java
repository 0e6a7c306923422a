package dev.bobbin.client.model;

/**
 * Something that has gone wrong, and that an operator should know of.
 *
 * @param at when it happened; zero for a state, which is reported for as long as it lasts
 * @param subject {@code policies} or {@code plugins}
 */
public record NoticeInfo(long at, String subject, String text) {}
