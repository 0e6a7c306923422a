/** Code that runs inside an auxiliary service's class loader, against that service's copy of Netty. */
@NullMarked
package dev.bobbin.hadoop.node.auxiliary.netty;

import org.jspecify.annotations.NullMarked;
