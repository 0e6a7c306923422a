package dev.bobbin.admission.tags;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Amendment;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.admission.SubmissionView;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Sees to it that every application has some tags of the form {@code NAME=VALUE}, such as the project that pays for it. */
@Component
public final class RequiredTagsPlugin implements AdmissionPlugin {
    private static final String TAGS = "bobbin.plugin.required-tags.tags";
    private static final String DEFAULTS = "bobbin.plugin.required-tags.defaults";

    @Override
    public String name() {
        return "required-tags";
    }

    @Override
    public AdmissionPolicy create(PluginContext context) {
        Settings settings = context.settings();
        List<String> required = read(settings, TAGS, "[!-<>-~]+", "a tag's name, without '='");
        List<String> defaults = read(settings, DEFAULTS, "[!-<>-~]+=[!-~][ -~]*", "NAME=VALUE");
        if (required.isEmpty() && defaults.isEmpty()) {
            context.warn("required-tags accepts everything, since neither " + TAGS + " nor " + DEFAULTS
                    + " was set at the last start or refresh.");
        }
        return new AdmissionPolicy() {
            @Override
            public Decision admit(SubmissionView submission) {
                return decide(submission, required, defaults);
            }

            @Override
            public Map<Harm, String> declaredHarms() {
                return required.isEmpty()
                        ? Map.of()
                        : Map.of(Harm.REFUSAL, "refuses every submission that lacks a required tag");
            }
        };
    }

    /** In lower case, as YARN keeps tags. */
    private static List<String> read(Settings settings, String key, String pattern, String form) {
        for (String entry : settings.list(key)) {
            if (!entry.matches(pattern)) {
                throw new ConfigurationException(
                        settings.find(key).orElseThrow().fault("'" + entry + "' is not " + form));
            }
        }
        return settings.list(key).stream()
                .map(entry -> entry.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Decision decide(SubmissionView submission, List<String> required, List<String> defaults) {
        List<String> added = defaults.stream()
                .filter(tag -> lacks(submission, tag.substring(0, tag.indexOf('='))))
                .toList();
        List<String> missing = required.stream()
                .filter(name -> lacks(submission, name) && added.stream().noneMatch(tag -> tag.startsWith(name + "=")))
                .map(name -> name + "=VALUE")
                .toList();
        if (!missing.isEmpty()) {
            return Decision.refuse("submit it again with the application tag " + String.join(" and ", missing) + ".");
        }
        return added.isEmpty()
                ? Decision.accept()
                : Decision.amend(
                        "it was given the default tag " + String.join(" and ", added) + ".",
                        added.stream().map(Amendment.AddTag::new).toArray(Amendment[]::new));
    }

    private static boolean lacks(SubmissionView submission, String name) {
        return submission.tags().stream()
                .map(tag -> tag.split("=", 2))
                .noneMatch(sides -> sides.length == 2 && sides[0].equalsIgnoreCase(name) && !sides[1].isBlank());
    }
}
