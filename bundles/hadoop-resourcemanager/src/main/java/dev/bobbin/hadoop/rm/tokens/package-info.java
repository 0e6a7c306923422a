/** The ResourceManager's keys, and the tokens that it signs with them. */
@NullMarked
package dev.bobbin.hadoop.rm.tokens;

import org.jspecify.annotations.NullMarked;
