/** Starts and stops the applications' masters, and serves their calls. */
@NullMarked
package dev.bobbin.resourcemanager.master;

import org.jspecify.annotations.NullMarked;
