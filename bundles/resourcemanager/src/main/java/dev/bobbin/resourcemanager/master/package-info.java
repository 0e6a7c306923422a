/** Starts and stops the applications' masters, and serves their calls. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.master;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
