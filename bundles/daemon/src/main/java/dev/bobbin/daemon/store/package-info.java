/** What a daemon keeps through a crash: the contract of stores, and group commit. */
@Export
@NullMarked
package dev.bobbin.daemon.store;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
