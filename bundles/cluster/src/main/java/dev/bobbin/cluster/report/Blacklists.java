package dev.bobbin.cluster.report;

import java.util.List;

/**
 * Where an application's current attempt is not to run.
 *
 * @param byMaster the hosts and racks that its master has excluded
 * @param forMaster the hosts on which a master of it has failed
 */
public record Blacklists(List<String> byMaster, List<String> forMaster) {
    public static final Blacklists NONE = new Blacklists(List.of(), List.of());
}
