package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.RolloutInfo;

/** Roll-outs, for people. */
final class RolloutText {
    private RolloutText() {}

    static String of(RolloutInfo rollout) {
        return heading(rollout) + "\n"
                + new Table<RolloutInfo.Node>()
                        .text("NODE", RolloutInfo.Node::node)
                        .text("STATE", RolloutInfo.Node::state)
                        .text("WANTED", RolloutInfo.Node::wanted)
                        .text("RUNS", RolloutInfo.Node::running)
                        .text("DETAIL", RolloutInfo.Node::detail)
                        .format(rollout.nodes());
    }

    static String heading(RolloutInfo rollout) {
        String state = switch (rollout.state()) {
            case "rolling" -> "is being rolled out to";
            case "done" -> "has been rolled out to";
            case "stopped" -> "was stopped and taken back on its way to";
            case "rolled-back" -> "has been rolled back on";
            default -> "has been removed from";
        };
        return Output.oneLine((rollout.bundle() + " " + rollout.version()).strip() + " " + state + " "
                + String.join(", ", rollout.scope()).replaceFirst("^all$", "all nodes") + ". " + rollout.cause());
    }
}
