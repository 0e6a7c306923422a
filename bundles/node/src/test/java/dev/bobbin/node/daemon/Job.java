package dev.bobbin.node.daemon;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.ExtendedResources;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.LogRules;
import dev.bobbin.node.port.Program;
import dev.bobbin.node.port.RetryContext;
import dev.bobbin.node.port.Submitter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Builds a launch request. */
final class Job {
    static final ApplicationId APPLICATION = new ApplicationId(1_700_000_000_000L, 1);
    static final LogRules.Filter ALL = new LogRules.Filter("", "");

    private final String command;
    private final Map<String, String> environment = new HashMap<>();
    private final Map<String, LocalResource> files = new HashMap<>();
    private final Map<String, Bytes> services = new HashMap<>();
    private ApplicationId application = APPLICATION;
    private String user = "ada";
    private long memory = 1024;
    private ExtendedResources extras = ExtendedResources.NONE;
    private RetryContext retries = RetryContext.NEVER;
    private LogRules logs = new LogRules(ALL, ALL, "", "", Map.of());

    private Job(String command) {
        this.command = command;
    }

    /** A command as an application would send it, to be parsed twice. */
    static Job raw(String command) {
        return new Job(command);
    }

    /** A script that is parsed once, with its output in the logs "stdout" and "stderr". */
    static Job script(String script) {
        return new Job("{ " + script.replaceAll("[\\\\$`\"]", "\\\\$0") + "\n} ><LOG_DIR>/stdout 2><LOG_DIR>/stderr");
    }

    Job env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    Job file(String name, Path source, LocalResource.Type type) {
        return file(name, new LocalResource(source.toUri(), 0, type, LocalResource.Visibility.APPLICATION, ""));
    }

    Job file(String name, LocalResource resource) {
        files.put(name, resource);
        return this;
    }

    Job service(String name) {
        services.put(name, new Bytes(new byte[0]));
        return this;
    }

    Job of(String submitter, int sequence) {
        user = submitter;
        application = new ApplicationId(APPLICATION.cluster(), sequence);
        return this;
    }

    Job memory(long megabytes) {
        memory = megabytes;
        return this;
    }

    Job with(String type, long amount) {
        extras = new ExtendedResources(Map.of(type, amount), OptionalLong.empty());
        return this;
    }

    Job retries(RetryContext rules) {
        retries = rules;
        return this;
    }

    Job logs(LogRules rules) {
        logs = rules;
        return this;
    }

    /** Container 1 is the master. */
    Launch launch(long number) {
        return new Launch(
                new ContainerId(new AttemptId(application, 1), number),
                new Bytes(new byte[0]),
                new Submitter(user, new Bytes(new byte[] {'H', 'D', 'T', 'S'})),
                Resources.of(memory, 1),
                extras,
                number == 1,
                new Program(List.of(command), environment, files, retries),
                services,
                logs);
    }
}
