/** What RPC and REST ask of an active ResourceManager. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.service;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
