package dev.bobbin.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    @ParameterizedTest
    @MethodSource("dev.bobbin.itests.manual.Page#all")
    void everyLinkLeadsToAFileAndToItsHeading(Page page) {
        assertThat(page.links().stream().filter(link -> !resolves(page, link)))
                .as("the broken links of %s", page)
                .isEmpty();
    }

    private static boolean resolves(Page from, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1 || new Page(target).anchors().contains(parts[1]));
    }
}
