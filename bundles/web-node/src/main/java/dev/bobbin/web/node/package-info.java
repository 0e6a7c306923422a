/** The NodeManager's web server and its routes. */
@NullMarked
package dev.bobbin.web.node;

import org.jspecify.annotations.NullMarked;
