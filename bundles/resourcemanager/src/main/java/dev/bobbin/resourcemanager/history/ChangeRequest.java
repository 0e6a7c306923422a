package dev.bobbin.resourcemanager.history;

/**
 * Who asks for a change, and why.
 *
 * @param reason in their own words; may be empty
 */
public record ChangeRequest(String who, String reason) {
    public static ChangeRequest by(String who) {
        return new ChangeRequest(who, "");
    }
}
