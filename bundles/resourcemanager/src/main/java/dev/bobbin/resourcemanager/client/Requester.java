package dev.bobbin.resourcemanager.client;

import dev.bobbin.daemon.security.AuditLog;

/**
 * Who makes a request, as far as the protocol that carried it has found out.
 *
 * @param address where the request came from
 * @param auditName the name for the audit log, which may say more, such as which gateway acts for the user
 */
public record Requester(String name, Channel channel, String address, String auditName) {
    /** How a request has arrived, which decides the rules that apply to it. */
    public enum Channel {
        /** Hadoop's rules apply: without {@code yarn.acl.enable}, anyone may do anything. */
        RPC,
        /** A change takes a right even where access lists are off, and a list of administrators that is {@code *} gives none. */
        HTTP,
        /** Over HTTP, with the administrator's token. All is allowed, and the name is only the caller's word. */
        ADMIN_TOKEN
    }

    /** For diagnostics. */
    public String describe() {
        return "user " + name + " at " + address;
    }

    /** The request as the audit log has it. */
    public AuditLog.Event event(String operation, Object target) {
        return new AuditLog.Event(auditName, address, operation, target.toString());
    }
}
