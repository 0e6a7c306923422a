/** The commands that run a daemon. */
@NullMarked
package dev.bobbin.cli.daemon;

import org.jspecify.annotations.NullMarked;
