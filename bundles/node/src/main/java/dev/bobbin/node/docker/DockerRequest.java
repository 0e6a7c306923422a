package dev.bobbin.node.docker;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What an application's variables ask of Docker. Every part has been checked for its form, and none for whether it is allowed.
 *
 * @param mounts of which one with a relative source names a localised resource
 */
record DockerRequest(
        Optional<String> image,
        Optional<String> network,
        Optional<String> hostname,
        Optional<String> runtime,
        List<Bind> mounts,
        List<String> tmpfs,
        List<String> ports,
        Set<Switch> switches) {
    static final String PREFIX = "YARN_CONTAINER_RUNTIME_DOCKER_";

    private static final Pattern IMAGE = Pattern.compile("[a-zA-Z0-9][\\w.:/@-]{0,511}");
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9][\\w.-]{0,63}");
    private static final Pattern TMPFS = Pattern.compile("/[^:\\p{Cntrl}]+");
    private static final Pattern PORT = Pattern.compile("(?:(?:\\d{1,3}(?:\\.\\d{1,3}){3}:)?\\d{1,5})?:\\d{1,5}");

    /** Each is named as its variable ends. */
    enum Switch {
        /** Runs the image's own entry point, in place of the launch script. */
        RUN_OVERRIDE_DISABLE("true"),
        /** As above, as the image's own user and without the node's directories. */
        SERVICE_MODE("true"),
        RUN_PRIVILEGED_CONTAINER("true"),
        CONTAINER_PID_NAMESPACE("host"),
        DELAYED_REMOVAL("true");

        private final String on;

        Switch(String on) {
            this.on = on;
        }

        private boolean parse(String text) {
            if (!text.equalsIgnoreCase(on) && !text.equalsIgnoreCase("false")) {
                throw new IllegalArgumentException("'" + text + "' is neither " + on + " nor false");
            }
            return text.equalsIgnoreCase(on);
        }
    }

    /** @throws IOException naming the variable at fault */
    static DockerRequest of(Map<String, String> environment) throws IOException {
        Settings variables = new Settings(environment.entrySet().stream()
                .map(each -> new Setting(each.getKey(), each.getValue(), "Its environment"))
                .toList());
        try {
            variables.parse(PREFIX + "CLIENT_CONFIG", unused -> {
                throw new IllegalArgumentException("is not supported; run 'docker login' as the NodeManager's user");
            });
            return new DockerRequest(
                    variables.parse(PREFIX + "IMAGE", DockerRequest::imageName),
                    variables.parse(PREFIX + "CONTAINER_NETWORK", text -> checked(text, NAME, "a network's name")),
                    variables.parse(PREFIX + "CONTAINER_HOSTNAME", text -> checked(text, NAME, "a host name")),
                    variables.parse(PREFIX + "RUNTIME", text -> checked(text, NAME, "a runtime's name")),
                    each(variables, PREFIX + "MOUNTS", Bind::parse),
                    each(variables, PREFIX + "TMPFS_MOUNTS", DockerRequest::tmpfsPath),
                    each(variables, PREFIX + "PORTS_MAPPING", text -> checked(text, PORT, "[[address:]port]:port")),
                    Arrays.stream(Switch.values())
                            .filter(one ->
                                    variables.parse(PREFIX + one, one::parse).orElse(false))
                            .collect(Collectors.toSet()));
        } catch (ConfigurationException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Parses the entries of a list. */
    static <T> List<T> each(Settings settings, String key, Function<String, T> parser) {
        return settings.parse(
                        key, unused -> settings.list(key).stream().map(parser).toList())
                .orElse(List.of());
    }

    static String imageName(String text) {
        return checked(text, IMAGE, "an image's name");
    }

    static String tmpfsPath(String text) {
        return checked(text, TMPFS, "an absolute path without a colon");
    }

    private static String checked(String text, Pattern form, String what) {
        if (!form.matcher(text).matches()) {
            throw new IllegalArgumentException("'" + text + "' is not " + what);
        }
        return text;
    }

    boolean asks(Switch one) {
        return switches.contains(one);
    }

    boolean usesEntryPoint() {
        return asks(Switch.RUN_OVERRIDE_DISABLE) || asks(Switch.SERVICE_MODE);
    }
}
