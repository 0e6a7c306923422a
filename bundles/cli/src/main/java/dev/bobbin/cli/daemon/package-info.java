/** The commands that run a daemon, or a whole cluster. */
@NullMarked
package dev.bobbin.cli.daemon;

import org.jspecify.annotations.NullMarked;
