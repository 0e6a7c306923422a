package dev.bobbin.kernel.ledger;

import dev.bobbin.kernel.protocol.AskRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The host and rack rows of an ask. */
final class Preferences {
    private record Row(int count, boolean relaxLocality) {}

    /** The rows that a container was counted against, so that they can be restored if it is never fetched. */
    record Taken(Map<String, Boolean> relaxByLocation) {
        static final Taken NONE = new Taken(Map.of());
    }

    /** Most asks have none, and an ask lives as long as its containers. */
    private Map<String, Row> rows = Map.of();

    private boolean relaxAnywhere = true;

    void set(AskRow row) {
        if (row.location().equals(AskRow.ANYWHERE)) {
            relaxAnywhere = row.relaxLocality();
        } else if (row.count() > 0) {
            writable().put(row.location(), new Row(row.count(), row.relaxLocality()));
        } else if (!rows.isEmpty()) {
            rows.remove(row.location());
        }
    }

    private Map<String, Row> writable() {
        rows = rows.isEmpty() ? new LinkedHashMap<>() : rows;
        return rows;
    }

    Set<String> locations() {
        return rows.isEmpty() ? Set.of() : rows.keySet();
    }

    /** The row of the total, whose own relaxation is disregarded, followed by the others. */
    Stream<AskRow> rows(AskRow total) {
        return Stream.concat(
                Stream.of(total.at(AskRow.ANYWHERE, total.count(), relaxAnywhere)),
                rows.entrySet().stream()
                        .map(row -> total.at(row.getKey(), row.getValue().count, row.getValue().relaxLocality)));
    }

    Locality localityOf(Node node) {
        Row rack = rows.isEmpty() ? null : rows.get(node.rack());
        if (rack == null) {
            return relaxAnywhere ? Locality.ANYWHERE : Locality.FORBIDDEN;
        }
        if (rows.containsKey(node.id().host())) {
            return Locality.HOST;
        }
        return rack.relaxLocality ? Locality.RACK : Locality.FORBIDDEN;
    }

    /** Hosts and racks that have all the nodes of some locality or better, or else {@link AskRow#ANYWHERE}. */
    List<String> locationsWithin(Locality worst) {
        if (worst == Locality.ANYWHERE && relaxAnywhere) {
            return List.of(AskRow.ANYWHERE);
        }
        return rows.entrySet().stream()
                .filter(row ->
                        !row.getKey().startsWith("/") || (worst != Locality.HOST && row.getValue().relaxLocality))
                .map(Map.Entry::getKey)
                .toList();
    }

    Taken take(Node node) {
        return switch (localityOf(node)) {
            case HOST ->
                new Taken(Map.of(node.id().host(), takeOne(node.id().host()), node.rack(), takeOne(node.rack())));
            case RACK -> new Taken(Map.of(node.rack(), takeOne(node.rack())));
            case ANYWHERE, FORBIDDEN -> Taken.NONE;
        };
    }

    private boolean takeOne(String location) {
        Row row = Objects.requireNonNull(rows.get(location));
        if (row.count == 1) {
            rows.remove(location);
        } else {
            rows.put(location, new Row(row.count - 1, row.relaxLocality));
        }
        return row.relaxLocality;
    }

    void restore(Taken taken) {
        taken.relaxByLocation.forEach((location, relax) ->
                writable().merge(location, new Row(1, relax), (row, one) -> new Row(row.count + 1, row.relaxLocality)));
    }
}
