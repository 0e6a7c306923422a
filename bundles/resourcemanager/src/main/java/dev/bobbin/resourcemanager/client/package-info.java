/** Serves clients: submissions, changes to applications and reports, each with its access check. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
