package dev.bobbin.client.model;

/**
 * Who the ResourceManager takes a caller for.
 *
 * @param user empty for nobody in particular
 * @param negotiates whether it takes Kerberos tickets, and lets nobody read without proof
 */
public record SessionInfo(String user, boolean administrator, boolean negotiates) {}
