package dev.bobbin.node.docker;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.node.device.DeviceGrant;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.launch.ContainerSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one Docker container is to be given, with the node's defaults and its devices worked in.
 *
 * @param mounts what the application, the operator and device plugins asked for
 * @param nodeMounts the node's directories that the container works in
 * @param groups those that its devices need
 * @param cdiNames what the engine is to apply for its devices
 */
record DockerSpec(
        DockerRequest request,
        String image,
        String network,
        Optional<String> runtime,
        List<String> capabilities,
        List<Bind> mounts,
        List<Bind> nodeMounts,
        List<ContainerEdits.DeviceFile> devices,
        List<Long> groups,
        List<String> cdiNames) {

    /** Each source is resolved, so that the path that is judged is the one that is mounted. */
    static DockerSpec of(DockerRequest request, SiteRules.Defaults defaults, ContainerSetup setup, DeviceGrant grant)
            throws IOException {
        String image = request.image()
                .or(defaults::image)
                .orElseThrow(() -> new IOException("It names no image; set " + DockerRequest.PREFIX + "IMAGE"));
        List<Bind> mounts = new ArrayList<>(defaults.mounts());
        for (Bind mount : request.mounts()) {
            mounts.add(mount.source().isAbsolute() ? mount : localised(mount, setup));
        }
        grant.mounts()
                .forEach(each -> mounts.add(new Bind(each.source(), each.target(), each.readOnly(), Optional.empty())));
        List<Bind> nodeMounts = new ArrayList<>();
        if (!request.asks(DockerRequest.Switch.SERVICE_MODE)) {
            setup.writable().forEach(directory -> nodeMounts.add(Bind.inPlace(directory, false)));
            setup.readOnly().forEach(directory -> nodeMounts.add(Bind.inPlace(directory, true)));
        }
        return new DockerSpec(
                request,
                image,
                request.network().orElse(defaults.network()),
                grant.dockerRuntime().or(request::runtime),
                defaults.capabilities(),
                resolved(mounts),
                resolved(nodeMounts),
                grant.files().stream()
                        .filter(file -> Files.exists(file.source()))
                        .toList(),
                grant.groups(),
                grant.cdiNames());
    }

    /** Always read-only, because other containers may share the file. */
    private static Bind localised(Bind mount, ContainerSetup setup) throws IOException {
        Path file = setup.files().get(mount.source().toString());
        if (file == null) {
            throw new IOException("'" + mount.source() + "' in " + DockerRequest.PREFIX
                    + "MOUNTS is neither an absolute path nor one of the container's files");
        }
        return mount.from(file).readOnly();
    }

    private static List<Bind> resolved(List<Bind> mounts) throws IOException {
        Set<Bind> resolved = new LinkedHashSet<>();
        for (Bind mount : mounts) {
            try {
                resolved.add(mount.from(mount.source().toRealPath()));
            } catch (IOException e) {
                throw new IOException("Cannot mount " + mount.source() + ": " + FileTrees.explain(e), e);
            }
        }
        return List.copyOf(resolved);
    }

    /** Whether it cannot run without the node's files, devices or privileges. */
    boolean needsTrust() {
        return !request.usesEntryPoint()
                || request.asks(DockerRequest.Switch.RUN_PRIVILEGED_CONTAINER)
                || !request.mounts().isEmpty()
                || !devices.isEmpty()
                || !groups.isEmpty()
                || !cdiNames.isEmpty()
                || runtime.isPresent();
    }

    /** What {@link #needsTrust} asks for, as a refusal puts it. */
    String trustAskedFor() {
        return "Giving the node's files, devices or privileges to the image " + image;
    }

    /** What an image that is not trusted runs with. */
    DockerSpec bare() {
        return new DockerSpec(
                request, image, network, runtime, List.of(), List.of(), List.of(), devices, groups, cdiNames);
    }
}
