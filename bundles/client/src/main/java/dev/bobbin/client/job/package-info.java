/** Runs one command in containers, as their ApplicationMaster, and brings their output back. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.client.job;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
