package dev.bobbin.device.nvidia;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the output of {@code nvidia-smi -x -q}. Its schema changes with every driver, so few elements are required. */
final class GpuReport {
    private static final String START = "<nvidia_smi_log>";
    private static final String END = "</nvidia_smi_log>";
    private static final int MOST_QUOTED = 300;

    /** Users choose the names of their processes, and must not be able to spoil the document with one. */
    private static final Pattern PROCESS_NAME = Pattern.compile("<process_name>[^\\n]*</process_name>");

    private static final Pattern NUMBER = Pattern.compile("(\\d{1,9})( MiB| %)?");
    private static final Pattern UNREADABLE = Pattern.compile("GPU is lost|GPU requires reset|Unknown Error");
    private static final List<String> VITAL_SIGNS =
            List.of("uuid", "fb_memory_usage/total", "utilization/gpu_util", "temperature/gpu_temp");

    private static final String INSTANCE_ERRORS =
            "mig_devices/mig_device/ecc_error_count/volatile_count/sram_uncorrectable";

    private record Symptom(String path, String values, String meaning) {}

    private static final List<Symptom> SYMPTOMS = List.of(
            new Symptom("gpu_reset_status/reset_required", "Yes", "it needs a reset"),
            new Symptom("gpu_reset_status/drain_and_reset_recommended", "Yes", "it should be drained and reset"),
            new Symptom("gpu_recovery_action", ".*(Reset|Reboot|Drain).*", "it needs recovery"),
            new Symptom("remapped_rows/remapped_row_failure", "Yes", "a faulty row of its memory cannot be replaced"),
            new Symptom("ecc_errors/unrepairable_memory", "Yes", "its memory is beyond repair"),
            new Symptom("ecc_errors/aggregate/sram_threshold_exceeded", "Yes", "its SRAM has failed too often"),
            new Symptom("remapped_rows/remapped_row_pending", "Yes", "it needs a reset to replace a row of its memory"),
            new Symptom("retired_pages/pending_retirement", "Yes", "it needs a reset to retire a page of its memory"),
            new Symptom("retired_pages/pending_blacklist", "Yes", "it needs a reset to retire a page of its memory"),
            new Symptom("compute_mode", "Prohibited", "no process may compute on it"));

    private GpuReport() {}

    static boolean isIn(String output) {
        return output.contains(START) && output.lastIndexOf(END) > output.indexOf(START);
    }

    /** The GPUs in the order of their indexes. One that cannot tell its minor number is left out. */
    static List<Gpu> parse(String output) throws IOException {
        if (!isIn(output)) {
            String text = output.strip();
            throw new IOException("nvidia-smi -x -q printed no complete report, but '"
                    + text.substring(0, Math.min(text.length(), MOST_QUOTED)) + "'");
        }
        // Warnings may stand around the document, and its DOCTYPE names a file that is not there.
        String document = output.substring(output.indexOf(START), output.lastIndexOf(END) + END.length());
        List<Gpu> gpus = new ArrayList<>();
        for (Element gpu : elements(root(PROCESS_NAME.matcher(document).replaceAll("")), "gpu")) {
            number(gpu, "minor_number").ifPresent(minor -> gpus.add(gpu(gpu, minor)));
        }
        return gpus;
    }

    private static Gpu gpu(Element gpu, int minor) {
        List<Gpu.Instance> instances = new ArrayList<>();
        for (Element instance : elements(gpu, "mig_devices/mig_device")) {
            OptionalInt gpuInstance = number(instance, "gpu_instance_id");
            OptionalInt computeInstance = number(instance, "compute_instance_id");
            if (gpuInstance.isPresent() && computeInstance.isPresent()) {
                instances.add(new Gpu.Instance(
                        number(instance, "index").orElse(instances.size()),
                        gpuInstance.getAsInt(),
                        computeInstance.getAsInt(),
                        number(instance, "fb_memory_usage/total"),
                        GpuMetrics.read(path -> text(instance, path))));
            }
        }
        return new Gpu(
                minor,
                text(gpu, "uuid"),
                text(gpu, "product_name"),
                number(gpu, "fb_memory_usage/total"),
                number(gpu, "utilization/gpu_util"),
                text(gpu, "mig_mode/current_mig").equals("Enabled"),
                instances,
                fault(gpu),
                GpuMetrics.read(path -> text(gpu, path)));
    }

    private static Optional<String> fault(Element gpu) {
        Stream<String> silences = VITAL_SIGNS.stream()
                .filter(path -> UNREADABLE.matcher(text(gpu, path)).find())
                .map(path -> "it does not answer" + evidence(gpu, path));
        Stream<String> symptoms = SYMPTOMS.stream()
                .filter(symptom -> text(gpu, symptom.path()).matches(symptom.values()))
                .map(symptom -> symptom.meaning() + evidence(gpu, symptom.path()));
        Stream<String> errors = Stream.concat(GpuMetrics.UNCORRECTED.stream(), Stream.of(INSTANCE_ERRORS))
                .filter(path -> elements(gpu, path).stream()
                        .anyMatch(count -> count.getTextContent().strip().matches("[1-9]\\d*")))
                .map(path -> "its memory has had uncorrected errors, and it needs a reset (nvidia-smi counts them in "
                        + path + ")");
        return Stream.of(silences, symptoms, errors).flatMap(causes -> causes).findFirst();
    }

    private static String evidence(Element gpu, String path) {
        return " (nvidia-smi shows " + path.substring(path.indexOf('/') + 1) + ": " + text(gpu, path) + ")";
    }

    private static Element root(String document) throws IOException {
        try {
            DocumentBuilder builder =
                    DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(new InputSource(new StringReader(document))).getDocumentElement();
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException("nvidia-smi -x -q printed malformed XML: " + e.getMessage(), e);
        }
    }

    /** Empty for a value such as {@code N/A}. */
    private static OptionalInt number(Element parent, String path) {
        Matcher number = NUMBER.matcher(text(parent, path));
        return number.matches() ? OptionalInt.of(Integer.parseInt(number.group(1))) : OptionalInt.empty();
    }

    private static String text(Element parent, String path) {
        List<Element> found = elements(parent, path);
        return found.isEmpty() ? "" : found.get(0).getTextContent().strip();
    }

    private static List<Element> elements(Element parent, String path) {
        Stream<Node> found = Stream.of(parent);
        for (String name : path.split("/", -1)) {
            found = found.flatMap(each -> Stream.iterate(each.getFirstChild(), Objects::nonNull, Node::getNextSibling))
                    .filter(child -> child.getNodeName().equals(name));
        }
        return found.map(Element.class::cast).toList();
    }
}
