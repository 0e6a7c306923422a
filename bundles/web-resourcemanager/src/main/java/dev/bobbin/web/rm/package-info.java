/** What the groups of a ResourceManager's routes share. */
@NullMarked
package dev.bobbin.web.rm;

import org.jspecify.annotations.NullMarked;
