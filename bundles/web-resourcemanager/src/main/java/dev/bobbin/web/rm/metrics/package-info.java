/** The ResourceManager's figures. */
@NullMarked
package dev.bobbin.web.rm.metrics;

import org.jspecify.annotations.NullMarked;
