/** Finds, installs and removes plugin bundles. Nothing else refers to a plugin's service. */
@Export
@NullMarked
package dev.bobbin.host;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
