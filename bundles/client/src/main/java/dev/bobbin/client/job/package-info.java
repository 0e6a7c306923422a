/** Runs one command in containers, as their ApplicationMaster, and brings their output back. */
@Export
@NullMarked
package dev.bobbin.client.job;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
