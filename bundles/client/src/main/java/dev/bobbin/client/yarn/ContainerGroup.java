package dev.bobbin.client.yarn;

/**
 * The containers of a {@link ContainerLayout} that have one tag and one constraint.
 *
 * @param tag empty if they have none
 */
public record ContainerGroup(String tag, int count) {}
