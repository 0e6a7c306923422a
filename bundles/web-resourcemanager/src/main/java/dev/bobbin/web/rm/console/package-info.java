/** The console's files. */
@NullMarked
package dev.bobbin.web.rm.console;

import org.jspecify.annotations.NullMarked;
