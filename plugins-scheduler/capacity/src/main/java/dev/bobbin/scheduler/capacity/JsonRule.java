package dev.bobbin.scheduler.capacity;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.settings.Spelling;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A mapping rule as it is written in JSON. What is wrong with it is thrown as {@link IllegalArgumentException}. */
record JsonRule(JsonObject fields) {
    private static final List<String> FIELDS =
            List.of("type", "matches", "policy", "parentQueue", "fallbackResult", "create", "value", "customPlacement");
    private static final Pattern POSITION = Pattern.compile(" at line \\d+ column \\d+");

    static List<JsonRule> listIn(String json) {
        if (parse(json) instanceof JsonObject document
                && document.has("rules")
                && document.get("rules").isJsonArray()) {
            List<JsonElement> rules = document.getAsJsonArray("rules").asList();
            if (rules.stream().allMatch(JsonElement::isJsonObject)) {
                return rules.stream()
                        .map(rule -> new JsonRule(rule.getAsJsonObject()))
                        .toList();
            }
        }
        throw new IllegalArgumentException("the JSON must be of the form {\"rules\": [{...}, {...}]}");
    }

    private static JsonElement parse(String json) {
        JsonReader reader = new JsonReader(new StringReader(json));
        reader.setStrictness(Strictness.STRICT);
        try {
            JsonElement document = JsonParser.parseReader(reader);
            return reader.peek() == JsonToken.END_DOCUMENT ? document : JsonNull.INSTANCE;
        } catch (JsonParseException | IOException e) {
            // The rest of the library's message is advice for programmers.
            Matcher position = POSITION.matcher(String.valueOf(e.getMessage()));
            throw new IllegalArgumentException("the JSON is malformed" + (position.find() ? position.group() : ""), e);
        }
    }

    MappingRule toRule(String source) {
        for (String field : fields.keySet()) {
            if (!FIELDS.contains(field)) {
                throw new IllegalArgumentException("there is no field " + field + Spelling.hint(field, FIELDS));
            }
        }
        String policy = required("policy");
        return new MappingRule(
                source,
                matcher(),
                action(policy),
                target(policy),
                policy.equals("defaultQueue") ? MappingRule.Fallback.REJECT : fallback());
    }

    private Predicate<Applicant> matcher() {
        String matches = required("matches");
        String type = required("type");
        if (type.equals("group") && matches.equals(CapacityKeys.WILDCARD)) {
            throw new IllegalArgumentException("a rule for groups cannot match *");
        }
        return switch (type) {
            case "user" -> MappingRule.ofUser(matches);
            case "group" -> MappingRule.ofGroup(matches);
            case "application" -> MappingRule.ofApplication(matches);
            default -> throw unknown("type", "user, group or application");
        };
    }

    private MappingRule.Action action(String policy) {
        MappingRule.Action placing = switch (text("create").orElse("true")) {
            case "true" -> MappingRule.Action.PLACE_OR_CREATE;
            case "false" -> MappingRule.Action.PLACE;
            default -> throw unknown("create", "true or false");
        };
        return switch (policy) {
            case "reject" -> MappingRule.Action.REJECT;
            case "setDefaultQueue" -> MappingRule.Action.SET_DEFAULT;
            default -> placing;
        };
    }

    private String target(String policy) {
        String parent = text("parentQueue").map(name -> name + ".").orElse("");
        return switch (policy) {
            case "specified" -> MappingRule.SPECIFIED;
            case "reject" -> "";
            case "defaultQueue" -> MappingRule.DEFAULT;
            case "user" -> parent + MappingRule.USER;
            case "applicationName" -> parent + MappingRule.APPLICATION;
            case "primaryGroup" -> parent + MappingRule.PRIMARY_GROUP;
            case "primaryGroupUser" -> parent + MappingRule.PRIMARY_GROUP + "." + MappingRule.USER;
            case "secondaryGroup" -> parent + MappingRule.SECONDARY_GROUP;
            case "secondaryGroupUser" -> parent + MappingRule.SECONDARY_GROUP + "." + MappingRule.USER;
            case "setDefaultQueue" -> required("value");
            case "custom" -> required("customPlacement");
            default ->
                throw unknown(
                        "policy",
                        "specified, reject, defaultQueue, user, applicationName, primaryGroup,"
                                + " primaryGroupUser, secondaryGroup, secondaryGroupUser, setDefaultQueue or custom");
        };
    }

    private MappingRule.Fallback fallback() {
        return switch (text("fallbackResult").orElse("skip")) {
            case "skip" -> MappingRule.Fallback.SKIP;
            case "placeDefault" -> MappingRule.Fallback.PLACE_DEFAULT;
            case "reject" -> MappingRule.Fallback.REJECT;
            default -> throw unknown("fallbackResult", "skip, placeDefault or reject");
        };
    }

    private Optional<String> text(String field) {
        JsonElement value = fields.get(field);
        if (value == null || value.isJsonNull()) {
            return Optional.empty();
        }
        if (!value.isJsonPrimitive()) {
            throw new IllegalArgumentException(field + " must be a single value");
        }
        return Optional.of(value.getAsString().strip()).filter(text -> !text.isEmpty());
    }

    private String required(String field) {
        return text(field).orElseThrow(() -> new IllegalArgumentException(field + " is missing"));
    }

    private IllegalArgumentException unknown(String field, String choices) {
        return new IllegalArgumentException(field + " is '" + required(field) + "', but must be " + choices);
    }
}
