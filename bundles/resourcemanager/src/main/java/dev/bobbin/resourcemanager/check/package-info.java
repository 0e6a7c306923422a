/** Checks a configuration without starting a daemon. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.check;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
