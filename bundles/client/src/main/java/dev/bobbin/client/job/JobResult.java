package dev.bobbin.client.job;

import dev.bobbin.api.cluster.ApplicationId;
import java.util.Optional;

/**
 * How a job that ran to its end went.
 *
 * @param failure which indexes failed, if any did
 * @param lost how many containers the cluster took away or could not start
 */
public record JobResult(ApplicationId application, Optional<String> failure, int lost) {}
