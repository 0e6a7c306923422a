/** Simulated nodes and masters, for the benchmark and the soak. They check what they are granted. */
package dev.bobbin.itests.traffic;
