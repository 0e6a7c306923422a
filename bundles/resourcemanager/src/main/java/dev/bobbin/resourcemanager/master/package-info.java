/** Starts and stops the applications' masters, and serves their calls. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.master;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
