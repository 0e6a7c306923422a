package dev.bobbin.device.cdi.spec;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.testkit.TextFuzzer;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class CdiSpecTest {
    private static CdiSpec read(String text) {
        return CdiSpec.read(YamlValue.parse(text.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void anyTextGivesEntriesOrAClearError() {
        TextFuzzer.check(1, CdiSpecTest::read, IllegalArgumentException.class, """
                cdiVersion: 0.7.0
                kind: a.b/c
                containerEdits: &all
                  env: [A=b]
                  mounts: [{hostPath: /a, containerPath: /b, options: [ro]}]
                  additionalGids: [44]
                devices:
                - {name: a, containerEdits: *all}
                - {name: b, containerEdits: {deviceNodes: [{path: "/a\\u0062", major: 1}]}}
                """);
    }

    @Test
    void nestingWithoutEndIsRefused() {
        assertThatThrownBy(() -> read("- ".repeat(100_000))).hasMessageContaining("nested too deeply");
    }
}
