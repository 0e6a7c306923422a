/** What all kinds of plugin have in common. */
@Export
@NullMarked
@Version("1.2.0")
package dev.bobbin.api.plugin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
