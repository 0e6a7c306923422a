package dev.bobbin.itests.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.client.cli.NodeAttributesCLI;
import org.apache.hadoop.yarn.client.cli.RMAdminCLI;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** Does what a site's users and administrators do, through Hadoop's clients, and all in one JVM. Each argument is a verb with its words. */
public final class Chores {
    private final YarnConfiguration configuration = new YarnConfiguration();
    private final YarnClient client = started(configuration);

    private Chores() {}

    private static YarnClient started(Configuration configuration) {
        YarnClient client = YarnClient.createYarnClient();
        client.init(configuration);
        client.start();
        return client;
    }

    public static void main(String[] args) throws Exception {
        Chores chores = new Chores();
        for (String chore : args) {
            String[] words = chore.split(" ", -1);
            chores.run(words[0], Arrays.copyOfRange(words, 1, words.length));
        }
    }

    private void run(String verb, String[] words) throws Exception {
        switch (verb) {
            case "rmadmin" -> require(ToolRunner.run(configuration, new RMAdminCLI(), words) == 0);
            case "nodeattributes" -> require(ToolRunner.run(configuration, new NodeAttributesCLI(), words) == 0);
            case "run" -> {
                ApplicationId id = submit(words[0], "sleep 1800", "");
                until(() -> client.getApplicationReport(id).getLaunchTime() > 0);
            }
            case "fail" -> {
                try {
                    submit(words[0], "exit 3", "");
                } catch (YarnException e) {
                    System.err.println("It has failed before the client saw it accepted: " + e.getMessage());
                }
                ApplicationId id = named(words[0]);
                until(() -> client.getApplicationReport(id).getYarnApplicationState() == YarnApplicationState.FAILED);
            }
            case "wait" -> submit(words[0], "sleep 1800", words[1]);
            case "kill" -> client.killApplication(named(words[0]));
            case "get-token" -> getToken(Path.of(words[0]));
            case "use-token" -> useToken(Path.of(words[0]));
            case "describe" -> System.out.println(describe());
            case "await" -> awaitDescription(Files.readString(Path.of(words[0])).strip());
            default -> throw new IllegalArgumentException(verb);
        }
    }

    private static void require(boolean hasSucceeded) {
        if (!hasSucceeded) {
            throw new IllegalStateException("The command has failed");
        }
    }

    /** Whoever started this JVM sets the limit. */
    private static void until(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(200);
        }
    }

    private ApplicationId submit(String name, String command, String label) throws Exception {
        ApplicationSubmissionContext submission = client.createApplication().getApplicationSubmissionContext();
        submission.setApplicationName(name);
        submission.setQueue("default");
        submission.setApplicationTags(Set.of("chore"));
        submission.setResource(Resource.newInstance(128, 1));
        submission.setApplicationTimeouts(Map.of(ApplicationTimeoutType.LIFETIME, 2_000_000_000L));
        if (!label.isEmpty()) {
            submission.setNodeLabelExpression(label);
        }
        submission.setAMContainerSpec(ContainerLaunchContext.newInstance(
                Map.of(), Map.of(), List.of(command), null, null, Map.of(ApplicationAccessType.VIEW_APP, "bob staff")));
        return client.submitApplication(submission);
    }

    private ApplicationId named(String name) throws Exception {
        return client.getApplications().stream()
                .filter(report -> report.getName().equals(name))
                .findAny()
                .orElseThrow()
                .getApplicationId();
    }

    private void getToken(Path file) throws Exception {
        Text renewer = new Text(UserGroupInformation.getCurrentUser().getShortUserName());
        Files.writeString(
                file,
                ConverterUtils.convertFromYarn(
                                client.getRMDelegationToken(renewer),
                                ClientRMProxy.getRMDelegationTokenService(configuration))
                        .encodeToUrlString());
    }

    /** Calls as one who has nothing else. */
    private void useToken(Path file) throws Exception {
        Token<?> token = new Token<>();
        token.decodeFromUrlString(Files.readString(file));
        UserGroupInformation bearer = UserGroupInformation.createRemoteUser("bearer");
        bearer.addToken(token);
        bearer.doAs(
                (PrivilegedExceptionAction<Object>) () -> started(configuration).getYarnClusterMetrics());
    }

    /** Prints each other description that it sees meanwhile. */
    private void awaitDescription(String expected) throws Exception {
        Set<String> seen = new HashSet<>(Set.of(expected));
        until(() -> {
            String now = describe();
            if (seen.add(now)) {
                System.err.println("Not yet:\n" + now);
            }
            return now.equals(expected);
        });
    }

    /** All that must be the same under either ResourceManager. */
    private String describe() throws Exception {
        SortedSet<String> lines = new TreeSet<>();
        client.getClusterNodeLabels()
                .forEach(label -> lines.add("label " + label.getName() + " " + label.isExclusive()));
        client.getNodeReports(NodeState.RUNNING)
                .forEach(node -> lines.add("node " + node.getNodeId() + " " + node.getNodeLabels()));
        client.getNodeToAttributes(Set.of())
                .forEach((host, own) -> own.forEach(attribute -> lines.add("attribute " + host + " "
                        + attribute.getAttributeKey().getAttributeName() + "=" + attribute.getAttributeValue())));
        for (ApplicationReport report : client.getApplications()) {
            boolean isLive = report.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED;
            lines.add(Stream.of(
                            report.getName(),
                            report.getYarnApplicationState(),
                            report.getFinalApplicationStatus(),
                            report.getUser(),
                            report.getQueue(),
                            report.getApplicationTags(),
                            report.getCurrentApplicationAttemptId(),
                            isLive
                                    ? report.getApplicationTimeouts()
                                            .get(ApplicationTimeoutType.LIFETIME)
                                            .getExpiryTime()
                                    : "")
                    .map(String::valueOf)
                    .collect(Collectors.joining(" ")));
            if (isLive) {
                client.getContainers(report.getCurrentApplicationAttemptId())
                        .forEach(
                                container -> lines.add(container.getContainerId() + " " + container.getAssignedNode()));
            }
        }
        return String.join("\n", lines);
    }
}
