package dev.bobbin.resourcemanager.history;

/**
 * Who asks for a change, and why.
 *
 * @param reason in their own words; may be empty
 * @param revision that of the policies as they saw them. The change is refused if it is no longer current. Empty for any
 */
public record ChangeRequest(String who, String reason, String revision) {
    public ChangeRequest(String who, String reason) {
        this(who, reason, "");
    }

    public static ChangeRequest by(String who) {
        return new ChangeRequest(who, "");
    }
}
