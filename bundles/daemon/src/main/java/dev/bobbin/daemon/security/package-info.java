/** Who a caller is, and the record of what callers have done. */
@Export
@Version("1.0.0")
@NullMarked
package dev.bobbin.daemon.security;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
