package dev.bobbin.scheduler.fair;

import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads bounds in each of Hadoop's forms. As there, {@code name=amount} leaves the other types unbounded, while the older forms that name memory and vcores mean none of any other. */
record BoundSyntax(ResourceTypes types, boolean isMaximum) {
    private static final String NUMBER = "(\\d{1,15})(\\.\\d{0,15})?";
    private static final Pattern PERCENT = Pattern.compile(NUMBER + "\\s*%");
    private static final Pattern TERM =
            Pattern.compile("\\G\\s*" + NUMBER + "\\s*(mb|vcores|%\\s*memory|%\\s*cpu)\\s*,?");

    /** The bound of a queue that sets none. */
    Bound unbounded() {
        return new Bound.Amounts(Resources.of(LongStream.generate(() -> isMaximum ? Long.MAX_VALUE : 0)
                .limit(types.size())
                .toArray()));
    }

    Bound parse(String text) {
        if (PERCENT.matcher(text).matches()) {
            return new Bound.Fractions(Collections.nCopies(types.size(), fraction(text)));
        }
        if (text.endsWith(",")) {
            return parse(text.replaceFirst("[,\\s]+$", ""));
        }
        String named = text.contains("=") ? text : withNames(text);
        if (!named.contains("%")) {
            return new Bound.Amounts(types.parse(named, unbounded().of(Resources.NONE)));
        }
        List<Double> fractions = new ArrayList<>(Collections.nCopies(types.size(), isMaximum ? 1.0 : 0.0));
        for (String entry : named.split(",", -1)) {
            String[] sides = entry.split("=", 2);
            int type = types.indexOf(sides[0].strip())
                    .orElseThrow(
                            () -> new IllegalArgumentException("'" + sides[0].strip() + "' is not a resource type"));
            fractions.set(type, fraction(sides[sides.length - 1].strip()));
        }
        return new Bound.Fractions(List.copyOf(fractions));
    }

    /** A bound that may not depend on the cluster's size. */
    Resources parseAmounts(String text) {
        if (parse(text) instanceof Bound.Amounts bound) {
            return bound.amounts();
        }
        throw new IllegalArgumentException("must be amounts, not percentages");
    }

    /** Rewrites {@code 1024 mb, 2 vcores} and {@code 50% memory, 25% cpu} as {@code name=amount}. */
    private String withNames(String text) {
        Map<String, String> amounts = new HashMap<>();
        String lower = text.toLowerCase(Locale.ROOT);
        Matcher term = TERM.matcher(lower);
        int end = 0;
        while (term.find()) {
            String unit = term.group(3);
            String decimals = Objects.requireNonNullElse(term.group(2), "");
            amounts.put(
                    unit.equals("mb") || unit.endsWith("memory") ? ResourceType.MEMORY : ResourceType.VCORES,
                    term.group(1) + (unit.startsWith("%") ? decimals + "%" : ""));
            end = term.end();
        }
        if (end < lower.length() || amounts.size() < 2) {
            String cause = "'" + text + "' is not like '4096 mb, 4 vcores', '50%',"
                    + " '50% memory, 25% cpu' or 'memory-mb=4096, vcores=4'";
            List<String> terms = (text.contains("%") ? Stream.of("%\\s*memory", "%\\s*cpu") : Stream.of("mb", "vcores"))
                    .flatMap(unit -> firstTerm(lower, unit).stream())
                    .toList();
            throw terms.size() == 2
                    ? new OddValue(cause, String.join(", ", terms))
                    : new IllegalArgumentException(cause);
        }
        String none = text.contains("%") ? "0%" : "0";
        types.all().forEach(type -> amounts.putIfAbsent(type.name(), none));
        return amounts.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(","));
    }

    /** Hadoop looks for each amount before its unit, and passes over whatever else there is. */
    private static Optional<String> firstTerm(String text, String unit) {
        return Pattern.compile("(?<![-\\d.])" + NUMBER + "\\s*" + unit)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .findFirst();
    }

    private static double fraction(String text) {
        if (!PERCENT.matcher(text).matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a percentage; they cannot be mixed with amounts");
        }
        return Math.min(1, Double.parseDouble(text.replace("%", "")) / 100);
    }
}
