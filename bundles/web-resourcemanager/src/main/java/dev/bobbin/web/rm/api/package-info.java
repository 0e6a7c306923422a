/** The routes under {@code /api/v1}, and those that tell a ResourceManager's role. */
@NullMarked
package dev.bobbin.web.rm.api;

import org.jspecify.annotations.NullMarked;
