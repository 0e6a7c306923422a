package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.scheduler.capacity.MappingRule.Action;
import dev.bobbin.scheduler.capacity.MappingRule.Fallback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Reads the mapping rules, in either format, and checks that each can lead somewhere. */
final class MappingReader {
    private static final String FORMAT = CapacityKeys.PREFIX + "mapping-rule-format";
    private static final String BY_USER = CapacityKeys.PREFIX + "queue-mappings";
    private static final String BY_NAME = "yarn.scheduler.queue-placement-rules.app-name";
    private static final String JSON = CapacityKeys.PREFIX + "mapping-rule-json";
    private static final String JSON_FILE = JSON + "-file";
    private static final int LARGEST_FILE_MEBIBYTES = 16;

    private final CapacitySettings settings;
    private final PluginContext context;
    private final LeafResolver resolver;
    private final List<MappingRule> rules = new ArrayList<>();

    MappingReader(CapacitySettings settings, PluginContext context, QueueConfigs configs) {
        this.settings = settings;
        this.context = context;
        resolver = LeafResolver.declaredIn(configs);
    }

    Mappings read() {
        String format = settings.text(FORMAT).orElse("legacy");
        switch (format) {
            case "legacy" -> {
                ignore(format, JSON, JSON_FILE);
                settings.list(BY_USER).forEach(entry -> add(BY_USER, entry, () -> byUser(entry)));
                settings.list(BY_NAME).forEach(entry -> add(BY_NAME, entry, () -> byName(entry)));
            }
            case "json" -> {
                ignore(format, BY_USER, BY_NAME);
                readJson();
            }
            default -> settings.refuse(FORMAT, "'" + format + "' is neither legacy nor json");
        }
        return new Mappings(
                List.copyOf(rules), settings.flag(CapacityKeys.PREFIX + "queue-mappings-override.enable", false));
    }

    private void ignore(String format, String... keys) {
        for (String key : keys) {
            settings.text(key).ifPresent(text -> settings.warn(key, "ignored: " + FORMAT + " is " + format));
        }
    }

    private void readJson() {
        boolean isInline = settings.text(JSON).isPresent();
        if (settings.text(JSON_FILE).isPresent() == isInline) {
            settings.warn(
                    isInline ? JSON_FILE : FORMAT,
                    isInline ? "ignored: " + JSON + " is set" : "there are no rules; set " + JSON + " or " + JSON_FILE);
        }
        String key = isInline ? JSON : JSON_FILE;
        List<JsonRule> written = settings.parse(key, text -> JsonRule.listIn(isInline ? text : contents(text)))
                .orElse(List.of());
        for (int index = 0; index < written.size(); index++) {
            JsonRule rule = written.get(index);
            String name = "rule " + (index + 1);
            add(key, name, () -> rule.toRule(name + " of " + key));
        }
    }

    private String contents(String name) {
        Path file = context.file(name).orElseThrow(() -> new IllegalArgumentException("there is no file " + name));
        try {
            if (Files.size(file) > LARGEST_FILE_MEBIBYTES << 20) {
                throw new IllegalArgumentException(name + " is larger than " + LARGEST_FILE_MEBIBYTES + " MiB");
            }
            return Files.readString(file);
        } catch (IOException e) {
            throw new IllegalArgumentException(name + " cannot be read as UTF-8: " + e, e);
        }
    }

    private static MappingRule byUser(String entry) {
        String[] parts = entry.split("\\s*:\\s*", -1);
        if (parts.length != 3 || !parts[0].matches("[ug]") || parts[1].isEmpty()) {
            throw new IllegalArgumentException("write u:USER:QUEUE or g:GROUP:QUEUE, and commas between mappings");
        }
        Predicate<Applicant> matcher =
                parts[0].equals("u") ? MappingRule.ofUser(parts[1]) : MappingRule.ofGroup(parts[1]);
        return legacy(BY_USER, entry, matcher, parts[2]);
    }

    private static MappingRule byName(String entry) {
        String[] parts = entry.split("\\s*:\\s*", -1);
        if (parts.length != 2 || parts[0].isEmpty()) {
            throw new IllegalArgumentException("write APPLICATION:QUEUE, and commas between mappings");
        }
        return legacy(BY_NAME, entry, MappingRule.ofApplication(parts[0]), parts[1]);
    }

    private static MappingRule legacy(String key, String entry, Predicate<Applicant> matcher, String target) {
        return new MappingRule(entry + " in " + key, matcher, Action.PLACE_OR_CREATE, target, Fallback.PLACE_DEFAULT);
    }

    private void add(String key, String name, Supplier<MappingRule> parser) {
        try {
            MappingRule rule = parser.get();
            if (rule.action() != Action.REJECT) {
                checkTarget(rule.target());
            }
            rules.add(rule);
        } catch (IllegalArgumentException e) {
            settings.refuse(key, name + ": " + e.getMessage());
        }
    }

    private void checkTarget(String target) {
        List<String> parts = List.of(target.split("\\.", -1));
        for (String part : parts) {
            if (part.isEmpty()) {
                throw new IllegalArgumentException("'" + target + "' has an empty part");
            }
            if (part.contains("%") && !MappingRule.VARIABLES.contains(part)) {
                throw new IllegalArgumentException(
                        "'" + part + "' is none of " + String.join(", ", MappingRule.VARIABLES));
            }
        }
        String fixed = parts.stream().takeWhile(part -> !part.startsWith("%")).collect(Collectors.joining("."));
        if (fixed.equals(target) && resolver.leaf(target, true).isEmpty()) {
            throw new IllegalArgumentException("'" + target + "' is not one leaf queue that exists or may be created");
        }
        if (!fixed.equals(target) && !fixed.isEmpty() && !resolver.mayBeParent(fixed)) {
            throw new IllegalArgumentException("'" + fixed + "' is not one parent queue that exists or may be created");
        }
    }
}
