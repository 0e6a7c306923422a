/** {@code bobbin logs}. */
@NullMarked
package dev.bobbin.cli.logs;

import org.jspecify.annotations.NullMarked;
