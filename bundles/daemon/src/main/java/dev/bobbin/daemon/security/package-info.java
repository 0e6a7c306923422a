/** Who a caller is, and the record of what callers have done. */
@Export
@NullMarked
package dev.bobbin.daemon.security;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
