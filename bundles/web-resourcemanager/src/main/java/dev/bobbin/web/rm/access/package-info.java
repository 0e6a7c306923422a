/** Who may see and do what on a ResourceManager's routes. */
@NullMarked
package dev.bobbin.web.rm.access;

import org.jspecify.annotations.NullMarked;
