package dev.bobbin.cluster.recovery;

import dev.bobbin.kernel.policy.ServiceRecord;
import java.util.List;

/** One of the {@link ServiceRecord#SHARDS}. */
public record ServiceShard(int index, List<ServiceRecord> records) {}
