/** The ResourceManager as a daemon: alone, or as one of several that fail over. */
@Export
@NullMarked
package dev.bobbin.resourcemanager;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
