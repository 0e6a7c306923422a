package dev.bobbin.config;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Setting;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Expands {@code ${name}} as Hadoop does: innermost first, and no further than the first that has no value. */
final class Variables {
    private static final int MOST_SUBSTITUTIONS = 200;
    private static final long MOST_CHARACTERS = 64 << 20;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}$ ]++)}");
    private static final Pattern ENVIRONMENT = Pattern.compile("env\\.(.+?)(?:(:?)-(.*))?");

    private final Map<String, Setting> settings;
    private final Map<String, String> environment;
    private long characters;

    Variables(Map<String, Setting> settings, Map<String, String> environment) {
        this.settings = settings;
        this.environment = environment;
    }

    Setting expand(Setting setting) {
        String text = setting.value();
        for (int count = 0; count <= MOST_SUBSTITUTIONS; count++) {
            Matcher variable = VARIABLE.matcher(text);
            String value = characters <= MOST_CHARACTERS && variable.find() ? valueOf(variable.group(1)) : null;
            if (value == null) {
                return new Setting(setting.key(), text, setting.source());
            }
            if (value.contains(variable.group())) {
                return setting;
            }
            text = text.substring(0, variable.start()) + value + text.substring(variable.end());
            characters += text.length();
            if (characters > MOST_CHARACTERS) {
                throw new ConfigurationException(setting.fault(
                        "variables expand to more than " + (MOST_CHARACTERS >> 20) + " Mi characters in all"));
            }
        }
        throw new ConfigurationException(setting.fault(
                "its variables refer to each other in a circle, or number more than " + MOST_SUBSTITUTIONS));
    }

    private @Nullable String valueOf(String name) {
        Matcher reference = ENVIRONMENT.matcher(name);
        String value = reference.matches() ? fromEnvironment(reference) : System.getProperty(name);
        Setting setting = settings.get(OlderNames.current(name));
        return value == null && setting != null ? setting.value() : value;
    }

    /** As in a shell, {@code X-d} stands in for an unset variable, and {@code X:-d} for an empty one too. */
    private @Nullable String fromEnvironment(Matcher reference) {
        String value = environment.get(reference.group(1));
        boolean isUnset = value == null || (value.isEmpty() && ":".equals(reference.group(2)));
        return isUnset ? reference.group(3) : value;
    }
}
