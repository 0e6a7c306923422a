/** Checks a configuration without starting a daemon. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.check;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
