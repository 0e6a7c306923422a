package dev.bobbin.kernel.protocol;

/** Tells queues apart in reports. A leaf that has been turned into a parent drains beside it, under the same path. */
public record QueueKey(String path, boolean isDraining) {}
