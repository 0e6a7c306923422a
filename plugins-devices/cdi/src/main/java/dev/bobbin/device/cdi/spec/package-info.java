/** Reads files of the Container Device Interface. The plugin {@code kubernetes} links this package into its own bundle. */
@NullMarked
package dev.bobbin.device.cdi.spec;

import org.jspecify.annotations.NullMarked;
