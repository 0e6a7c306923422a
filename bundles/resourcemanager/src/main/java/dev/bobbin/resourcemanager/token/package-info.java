/** Renews the delegation tokens that applications bring. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.token;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
