/** Offers the devices that files of the Container Device Interface describe. */
@NullMarked
package dev.bobbin.device.cdi;

import org.jspecify.annotations.NullMarked;
