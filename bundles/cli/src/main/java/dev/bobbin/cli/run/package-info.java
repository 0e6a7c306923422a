/** {@code bobbin run} and {@code bobbin logs}, which pass on what containers print. */
@NullMarked
package dev.bobbin.cli.run;

import org.jspecify.annotations.NullMarked;
