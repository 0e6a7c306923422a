/** A daemon's web server, and the registry of the services that provide its routes. */
@Export
@NullMarked
package dev.bobbin.web;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
