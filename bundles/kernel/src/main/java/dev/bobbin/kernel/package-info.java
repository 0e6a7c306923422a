/** The kernel's settings and clock, and what it reports of its thread. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.kernel;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
