/** Tests of the console, in a browser. */
@NullMarked
package dev.bobbin.itests.console;

import org.jspecify.annotations.NullMarked;
