/** {@code bobbin run}. */
@NullMarked
package dev.bobbin.cli.run;

import org.jspecify.annotations.NullMarked;
