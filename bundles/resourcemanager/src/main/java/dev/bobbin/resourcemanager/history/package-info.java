/** The lasting record of what happened to a ResourceManager's policies and plugins. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.history;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
