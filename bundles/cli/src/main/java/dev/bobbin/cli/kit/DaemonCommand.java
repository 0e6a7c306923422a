package dev.bobbin.cli.kit;

import java.nio.file.Path;

/** A command that runs for so long that it must keep nothing in the temporary folder, where cleaners delete what is old. */
public interface DaemonCommand {
    /** Where it keeps its files. This is asked once its arguments are parsed, before it is run and before the log is set up. */
    Path stateDirectory();
}
