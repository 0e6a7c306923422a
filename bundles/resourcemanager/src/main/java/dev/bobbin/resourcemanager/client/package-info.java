/** Serves clients: submissions, changes to applications and reports, each with its access check. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
