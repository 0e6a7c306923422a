package dev.bobbin.resourcemanager.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.config.AtomicFiles;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.resourcemanager.client.ClusterReports.UsageSample;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Samples in the state directory, as a line of JSON each. They only feed charts, so nothing waits for them to be durable. */
final class SampleFile {
    private final Codec codec = new Codec(() -> ResourceTypes.DEFAULT);
    private final Path file;

    SampleFile(Path stateDirectory) {
        file = stateDirectory.resolve("chart-samples.jsonl");
    }

    List<UsageSample> read() throws IOException {
        List<UsageSample> samples = new ArrayList<>();
        String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        for (String line : text.lines().filter(each -> each.startsWith("{")).toList()) {
            try {
                samples.add(codec.decode(line.getBytes(UTF_8), UsageSample.class));
            } catch (IOException torn) {
                // A crash or a full disk may have cut it short.
            }
        }
        return samples;
    }

    void append(List<UsageSample> samples) throws IOException {
        Files.write(file, lines(samples), StandardOpenOption.APPEND);
    }

    void replace(List<UsageSample> samples) throws IOException {
        AtomicFiles.write(file, lines(samples));
    }

    private byte[] lines(List<UsageSample> samples) throws IOException {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (UsageSample sample : samples) {
            lines.write(codec.encode(sample));
            lines.write('\n');
        }
        return lines.toByteArray();
    }
}
