/** A daemon's web server, and the registry of the services that provide its routes. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.web;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
