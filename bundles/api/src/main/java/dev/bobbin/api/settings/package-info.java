/** Configuration as plugins and daemons read it. */
@Export
@NullMarked
@Version("1.1.0")
package dev.bobbin.api.settings;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
