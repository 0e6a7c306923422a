package dev.bobbin.client;

import dev.bobbin.client.model.NodeInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Puts one question to many nodes, some at a time. */
final class NodeRequests {
    private static final String ALL = "all";
    private static final int AT_ONCE = 32;

    private NodeRequests() {}

    static boolean isLive(NodeInfo node) {
        return !Set.of("LOST", "SHUTDOWN", "DECOMMISSIONED").contains(node.state());
    }

    /** The live nodes that some names stand for. A name is {@code all}, a node's id, or a host. */
    static List<NodeInfo> select(List<NodeInfo> nodes, List<String> names) throws IOException {
        List<NodeInfo> live = nodes.stream().filter(NodeRequests::isLive).toList();
        for (String name : names) {
            if (live.stream().noneMatch(node -> isCalled(node.id(), name))) {
                String cause = isAll(name) ? "The cluster has no live node" : "No live node is called '" + name + "'";
                throw new IOException(cause + ". See: bobbin nodes");
            }
        }
        return live.stream()
                .filter(node -> names.stream().anyMatch(name -> isCalled(node.id(), name)))
                .toList();
    }

    static boolean isAll(String name) {
        return name.strip().equals(ALL);
    }

    static boolean isCalled(String id, String name) {
        String host = id.substring(0, id.lastIndexOf(':'));
        return isAll(name) || id.equalsIgnoreCase(name.strip()) || host.equalsIgnoreCase(name.strip());
    }

    /** The answers, in the nodes' order. {@code late} stands in for those that are not there within the limit. */
    static <T> List<T> ask(
            List<NodeInfo> nodes,
            Function<NodeInfo, T> question,
            Duration limit,
            Function<NodeInfo, T> late,
            ProgressMeter progress)
            throws InterruptedException {
        ExecutorService callers = Executors.newFixedThreadPool(AT_ONCE, task -> {
            Thread thread = new Thread(task, "node-call");
            thread.setDaemon(true);
            return thread;
        });
        progress.begin(nodes.size(), "nodes have answered");
        try {
            List<Future<T>> calls = callers.invokeAll(
                    nodes.stream()
                            .<Callable<T>>map(node -> () -> {
                                T answer = question.apply(node);
                                progress.count();
                                return answer;
                            })
                            .toList(),
                    limit.toMillis(),
                    TimeUnit.MILLISECONDS);
            List<T> answers = new ArrayList<>();
            for (int index = 0; index < nodes.size(); index++) {
                answers.add(
                        calls.get(index).isCancelled()
                                ? late.apply(nodes.get(index))
                                : calls.get(index).get());
            }
            return answers;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } finally {
            callers.shutdownNow();
        }
    }
}
