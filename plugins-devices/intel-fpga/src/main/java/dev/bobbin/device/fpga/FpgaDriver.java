package dev.bobbin.device.fpga;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Programs boards before their container starts. What they hold is kept in the plugin's state folder. */
final class FpgaDriver implements DeviceDriver {
    private final FpgaSettings settings;
    private final BoardFinder finder;

    private volatile @Nullable BoardContents contents;

    /** Guarded by this, so that no board is handed over in the middle of a diagnosis. */
    private final Set<String> inUse = new HashSet<>();

    private List<Device> lastFound = List.of();

    FpgaDriver(FpgaSettings settings) {
        this.settings = settings;
        finder = new BoardFinder(settings);
    }

    @Override
    public void start(DeviceHost host) throws IOException {
        contents = new BoardContents(host.stateFolder());
    }

    private BoardContents contents() {
        return Objects.requireNonNull(contents, "It has not been started");
    }

    /** {@code aocl diagnose} opens every board, so it waits until no container has one. */
    @Override
    public synchronized List<Device> discover() throws IOException {
        if (inUse.isEmpty() || lastFound.isEmpty() || !finder.opensBoards()) {
            lastFound = finder.find();
            contents()
                    .forgetAllBut(lastFound.stream()
                            .filter(board -> board.withheld().isEmpty())
                            .map(Device::id)
                            .toList());
        }
        return lastFound;
    }

    /** Boards that hold the bitstream come first, then those with nothing that another job could use again. */
    @Override
    public List<Device> choose(List<Device> free, int count, DeviceUser container) {
        Map<String, String> held = new HashMap<>();
        free.forEach(board -> held.put(board.id(), contents().of(board.id())));
        held.values().removeIf(String::isEmpty);
        String wanted = held.isEmpty() ? "" : digestWantedBy(container);
        return free.stream()
                .sorted(Comparator.comparing((Device board) -> !wanted.equals(held.get(board.id())))
                        .thenComparing(board -> held.containsKey(board.id())))
                .limit(count)
                .toList();
    }

    private static String digestWantedBy(DeviceUser container) {
        try {
            return Bitstream.requestedBy(container).map(Bitstream::sha256).orElse("");
        } catch (IOException e) {
            return ""; // The container hears of it from prepare.
        }
    }

    @Override
    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException {
        Optional<Bitstream> wanted = Bitstream.requestedBy(container);
        List<String> boards = shares.stream().map(share -> share.device().id()).toList();
        synchronized (this) {
            inUse.addAll(boards);
        }
        try {
            for (String board : boards) {
                program(board, wanted);
            }
        } catch (IOException e) {
            release(shares);
            throw e;
        }
        return DeviceAccess.of(Map.of("BOBBIN_FPGA_DEVICES", String.join(",", boards)));
    }

    /** A board's contents are unknown after a failure, and after a container that programs it by itself. */
    private void program(String board, Optional<Bitstream> wanted) throws IOException {
        String before = contents().of(board);
        contents().forget(board);
        if (wanted.isPresent()) {
            if (!wanted.get().sha256().equals(before)) {
                settings.aocl(settings.programTimeout())
                        .run("program", board, wanted.get().file().toString());
            }
            contents().remember(board, wanted.get().sha256());
        }
    }

    @Override
    public synchronized void release(List<DeviceShare> shares) {
        shares.forEach(share -> inUse.remove(share.device().id()));
    }
}
