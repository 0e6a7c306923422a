package dev.bobbin.api.view;

/**
 * What a leaf's users hold, each measured as a {@link PartitionView#share} of the partition's total and then added up.
 *
 * @param ofWaiting the part of those who also wait for more
 * @param waitingHolders how many they are
 */
public record HeldShares(double ofAll, double ofWaiting, int waitingHolders) {}
