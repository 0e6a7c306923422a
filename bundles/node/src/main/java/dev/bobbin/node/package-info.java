/** The NodeManager as its host sees it. */
@Export
@NullMarked
package dev.bobbin.node;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
