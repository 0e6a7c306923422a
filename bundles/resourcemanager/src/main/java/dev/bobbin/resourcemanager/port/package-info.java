/** What the ResourceManager needs of the bundles that put it on the network, and what it hands them. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.port;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
