package dev.bobbin.ranker.stranding;

/** How many of a node's free devices the containers to come cannot use. It never falls as memory or vcores are taken. */
sealed interface Stranding permits KnownShapes, EqualParts {
    /**
     * What taking memory or vcores alone strands at least: so much for each unit beyond those to spare, up to a limit.
     *
     * @param limit for both together
     */
    record Margin(double spareMemory, double spareVcores, double perMebibyte, double perVcore, double limit) {}

    double of(FreeResources free);

    Margin marginOf(FreeResources free);
}
