package dev.bobbin.itests.console;

import org.junit.jupiter.api.Nested;

/** The console's tests as one class, so that they run in one JVM and share its browser and cluster. */
class ConsoleIT {
    @Nested
    class Frame extends FramePages {}

    @Nested
    class Applications extends ApplicationPages {}

    @Nested
    class Proxy extends ProxiedPages {}

    @Nested
    class Policies extends PolicyPages {}
}
