/** The contract of device plugins: what a node has, and how a container gets it. */
@Export
@NullMarked
@Version("1.1.0")
package dev.bobbin.api.device;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
