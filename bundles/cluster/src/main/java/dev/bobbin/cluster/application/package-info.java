/** The life cycles of applications, attempts and containers, and the calls of clients and masters that drive them. */
@NullMarked
package dev.bobbin.cluster.application;

import org.jspecify.annotations.NullMarked;
