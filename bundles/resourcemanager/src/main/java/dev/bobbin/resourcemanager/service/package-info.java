/** What RPC and REST ask of an active ResourceManager. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.service;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
