/** The proxy for applications' own pages. */
@NullMarked
package dev.bobbin.web.rm.proxy;

import org.jspecify.annotations.NullMarked;
