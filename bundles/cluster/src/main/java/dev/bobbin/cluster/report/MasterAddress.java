package dev.bobbin.cluster.report;

/** Where a master serves its own clients, exactly as it registered. */
public record MasterAddress(String host, int rpcPort, String trackingUrl) {
    public static final MasterAddress NONE = new MasterAddress("", -1, "");
}
