package dev.bobbin.client.model;

/**
 * What a policy says that it does on purpose. It is not rolled back for that.
 *
 * @param harm killing, starvation, idleness, slowness or refusal
 * @param purpose in the policy's own words
 */
public record DeclaredHarmInfo(String kind, String name, String harm, String purpose) {}
