package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;

/**
 * What a policy in force publishes.
 *
 * @param dropped how many more figures it gave: too many, repeats, or of another type than their family
 * @param stateSize the characters of the state that it keeps
 */
public record PolicyMetricsInfo(String kind, String name, List<Figure> metrics, int dropped, int stateSize) {
    /** One figure. Its type is {@code gauge} or {@code counter}. */
    public record Figure(String name, String help, String type, Map<String, String> labels, double value) {}
}
