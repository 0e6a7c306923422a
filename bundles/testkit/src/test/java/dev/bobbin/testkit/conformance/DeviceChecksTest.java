package dev.bobbin.testkit.conformance;

import static dev.bobbin.testkit.conformance.Verdicts.failures;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.testkit.conformance.Verdict.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeviceChecksTest {
    /** A sound plugin, of which each test spoils one part. */
    private static class Widgets implements DevicePlugin, DeviceDriver {
        @Override
        public String name() {
            return "widgets";
        }

        @Override
        public DeviceDriver create(PluginContext context) {
            return this;
        }

        @Override
        public List<Device> discover() throws IOException {
            return widgets("a", "b", "c");
        }

        @Override
        public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) {
            return DeviceAccess.of(Map.of("WIDGETS", "some"));
        }
    }

    private static List<Device> widgets(String... ids) {
        return Stream.of(ids)
                .map(id -> Device.of(id, "example.com/widget", List.of()))
                .toList();
    }

    private static Widgets discovering(Supplier<List<Device>> devices) {
        return new Widgets() {
            @Override
            public List<Device> discover() {
                return devices.get();
            }
        };
    }

    private static Widgets choosing(BiFunction<List<Device>, Integer, List<Device>> choice) {
        return new Widgets() {
            @Override
            public List<Device> choose(List<Device> free, int count, DeviceUser container) {
                return choice.apply(free, count);
            }
        };
    }

    @Test
    void aSoundOnePasses() throws Exception {
        Verdicts.passesEveryCheck(new Widgets());
    }

    @Test
    void withoutItsHardwareItIsSoundButMostlyUntried() throws Exception {
        Verdict verdict = Verdicts.of(new Widgets() {
            @Override
            public List<Device> discover() throws IOException {
                throw new IOException("widgetctl is missing");
            }
        });

        verdict.requireSound();
        assertThat(verdict.count(Result.PASSED)).isEqualTo(3);
        assertThat(verdict.toString()).contains("skipped", "widgetctl is missing");
    }

    @Test
    void idsMustBeDistinctAndStable() throws Exception {
        assertThat(failures(discovering(() -> widgets("a", "a")))).contains("Two devices have the id a");
        AtomicInteger serial = new AtomicInteger();
        assertThat(failures(discovering(() -> widgets("w" + serial.incrementAndGet()))))
                .contains("keeps each device's id", ", and then {w");
    }

    @Test
    void idsMustSurviveAnUpgrade() throws Exception {
        AtomicInteger serial = new AtomicInteger();
        assertThat(failures(new Widgets() {
                    @Override
                    public DeviceDriver create(PluginContext context) {
                        List<Device> own = widgets("w" + serial.incrementAndGet());
                        return discovering(() -> own);
                    }
                }))
                .contains("and a new driver {w");
    }

    @Test
    void aResourceTypeMustBeOneThatCanBeDeclared() throws Exception {
        assertThat(failures(discovering(() -> List.of(Device.of("a", "my widget", List.of())))))
                .contains("'my widget' cannot be");
    }

    @Test
    void choicesMustBeFreeDistinctAndEnough() throws Exception {
        assertThat(failures(choosing((free, count) -> widgets("a", "b", "c").subList(0, count))))
                .contains("Asked for");
        assertThat(failures(choosing((free, count) -> Collections.nCopies(count, free.get(0)))))
                .contains("it chose [a, a]");
        assertThat(failures(choosing((free, count) -> free.subList(0, 1)))).contains("Asked for 2 of [a, b, c]");
    }

    @Test
    void variablesAndUtilisationMustMakeSense() throws Exception {
        assertThat(failures(new Widgets() {
                    @Override
                    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) {
                        return DeviceAccess.of(Map.of("MY WIDGETS", "a"));
                    }

                    @Override
                    public Map<String, Double> utilisation() {
                        return Map.of("a", 85.0);
                    }
                }))
                .contains("'MY WIDGETS'", "utilisation gave 85.0 for a");
    }

    @Test
    void aCallThatNeverReturnsFails() throws Exception {
        Widgets stuck = new Widgets() {
            @Override
            public List<Device> discover() throws IOException {
                try {
                    new CountDownLatch(1).await();
                    return List.of();
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
            }
        };
        Duration limit = Duration.ofSeconds(1);

        assertThat(failures(Conformance.check(stuck, Map.of(), new CallMonitor.Limits(limit, limit, limit))))
                .contains("discover had not returned after 1 s, at DeviceChecksTest.java");
    }
}
