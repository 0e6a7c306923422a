package dev.bobbin.resourcemanager.membership;

/**
 * What became of all that a node said of itself.
 *
 * @param warning for the node's log; empty if nothing is wrong
 */
public record NodeFeedback(boolean isLabelAccepted, boolean areAttributesAccepted, String warning) {}
