/** Resource types, and vectors of their amounts. */
@Export
@NullMarked
@Version("1.1.0")
package dev.bobbin.api.resource;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
