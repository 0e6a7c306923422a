/** ApplicationClientProtocol: submitting, controlling and reporting on applications. */
@NullMarked
package dev.bobbin.hadoop.rm.client;

import org.jspecify.annotations.NullMarked;
