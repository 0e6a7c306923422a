package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a queue asks of one resource type: the whole of a {@code capacity}, or one entry in its brackets. */
record CapacityValue(Form form, double amount) {
    private static final Pattern RELATIVE = Pattern.compile("(\\d{1,9}(?:\\.\\d*)?|\\.\\d+)\\s*(%?|w)");

    /** In the order in which they are served. */
    enum Form {
        ABSOLUTE,
        PERCENT,
        WEIGHT
    }

    /** The same percentage of every type. */
    static List<CapacityValue> percent(double amount, ResourceTypes types) {
        return Collections.nCopies(types.size(), new CapacityValue(Form.PERCENT, amount));
    }

    /**
     * Reads {@code 25}, {@code 2w} or {@code [memory=4Gi,vcores=50%]} into a value for each type.
     *
     * @param unnamed the values of the types that the brackets leave out
     */
    static List<CapacityValue> parse(String text, List<CapacityValue> unnamed, ResourceTypes types) {
        if (!text.startsWith("[") || !text.endsWith("]")) {
            return Collections.nCopies(types.size(), relative(text));
        }
        List<CapacityValue> values = new ArrayList<>(unnamed);
        for (String entry : text.substring(1, text.length() - 1).split(",", -1)) {
            String[] sides = entry.split("=", 2);
            if (sides.length != 2) {
                throw new IllegalArgumentException("'" + entry.strip() + "' is not of the form name=amount");
            }
            String name = sides[0].strip();
            String amount = sides[1].strip();
            int type = types.indexOf(name.equals("memory") ? ResourceType.MEMORY : name)
                    .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not in yarn.resource-types"));
            if (amount.endsWith("%") || amount.endsWith("w")) {
                values.set(type, relative(amount));
            } else {
                values.set(type, new CapacityValue(Form.ABSOLUTE, (double)
                        types.get(type).parse(amount)));
            }
        }
        return List.copyOf(values);
    }

    private static CapacityValue relative(String text) {
        Matcher matcher = RELATIVE.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a capacity; write a percentage (12.5),"
                    + " a weight (2w) or amounts ([memory=4096,vcores=4])");
        }
        CapacityValue value = new CapacityValue(
                matcher.group(2).equals("w") ? Form.WEIGHT : Form.PERCENT, Double.parseDouble(matcher.group(1)));
        if (value.form == Form.PERCENT && value.amount > 100) {
            throw new IllegalArgumentException(text + " is more than 100 percent");
        }
        return value;
    }

    /** The amounts among the values of each type; zero where a value is relative. */
    static Resources absolute(List<CapacityValue> values) {
        return Resources.of(values.stream()
                .mapToLong(value -> value.form == Form.ABSOLUTE ? (long) value.amount : 0)
                .toArray());
    }

    static double sum(List<CapacityValue> values, Form form) {
        return values.stream()
                .filter(value -> value.form == form)
                .mapToDouble(CapacityValue::amount)
                .sum();
    }

    /** Divides one type among siblings. */
    static double[] divide(double whole, List<CapacityValue> values) {
        Sums sums = Sums.of(values);
        return values.stream().mapToDouble(value -> sums.partOf(whole, value)).toArray();
    }

    /** What siblings ask of one type together, in each form. */
    record Sums(double absolutes, double percents, double weights) {
        static Sums of(List<CapacityValue> values) {
            return new Sums(sum(values, Form.ABSOLUTE), sum(values, Form.PERCENT), sum(values, Form.WEIGHT));
        }

        /** Absolute amounts come first, shrunk alike if they do not fit; percentages are of the rest; weights share what is then left. */
        double partOf(double whole, CapacityValue value) {
            double afterAbsolutes = Math.max(0, whole - absolutes);
            double afterPercents = afterAbsolutes * Math.max(0, 100 - percents) / 100;
            return value.amount == 0
                    ? 0
                    : switch (value.form) {
                        case ABSOLUTE -> value.amount * Math.min(1, whole / absolutes);
                        case PERCENT -> value.amount * afterAbsolutes / 100;
                        case WEIGHT -> value.amount * afterPercents / weights;
                    };
        }
    }

    /** As in brackets. */
    @Override
    public String toString() {
        return amount + (form == Form.PERCENT ? "%" : form == Form.WEIGHT ? "w" : "");
    }

    /** This value as a maximum, under the parent's. */
    double ceiling(double parentMaximum) {
        return Math.min(parentMaximum, form == Form.ABSOLUTE ? amount : parentMaximum * amount / 100);
    }
}
