package dev.bobbin.itests.manual;

import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the manual. */
record Page(Path file) {
    static final Page SETTINGS = new Page(Workspace.CHECKOUT.resolve("docs/settings.md"));

    static Stream<Page> all() {
        return Stream.of(Workspace.CHECKOUT, Workspace.CHECKOUT.resolve("docs"))
                .flatMap(folder -> Disk.list(folder).stream())
                .filter(file -> file.toString().endsWith(".md"))
                .map(Page::new);
    }

    /** The text without its fenced blocks. */
    String prose() {
        return Disk.read(file).replaceAll("(?ms)^ *```.*?^ *```$", "");
    }

    /** The targets of the links that stay within the repository. */
    List<String> links() {
        return matches("]\\((?!https?:)([^)\\s]+)\\)", prose());
    }

    /** The anchors that GitHub gives to the headings. */
    List<String> anchors() {
        return matches("(?m)^#+ (.+)", prose()).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    static List<String> codeIn(String text) {
        return matches("`([^`\n]+)`", text);
    }

    /** The first group of each match. */
    static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Override
    public String toString() {
        return Workspace.CHECKOUT.relativize(file).toString();
    }
}
