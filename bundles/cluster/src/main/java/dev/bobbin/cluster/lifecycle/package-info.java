/** The lives of applications, attempts, containers and nodes, and the desks at which callers change them. */
@NullMarked
package dev.bobbin.cluster.lifecycle;

import org.jspecify.annotations.NullMarked;
