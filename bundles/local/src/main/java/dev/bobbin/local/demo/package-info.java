/** {@code bobbin demo}: a real job on an embedded cluster, with the scheduler swapped under it. */
@Export
@NullMarked
package dev.bobbin.local.demo;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
