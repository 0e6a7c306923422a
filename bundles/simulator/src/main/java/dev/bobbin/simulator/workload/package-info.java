/** What is simulated: machines and jobs, from files or from a seed. */
@Export
@NullMarked
package dev.bobbin.simulator.workload;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
