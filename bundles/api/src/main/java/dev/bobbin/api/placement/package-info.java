/** The contract of placement handlers: how requests with constraints are solved. */
@Export
@NullMarked
@Version("1.2.0")
package dev.bobbin.api.placement;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
