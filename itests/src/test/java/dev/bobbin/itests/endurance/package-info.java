/** The soak of an hour, which only {@code -Pendurance} runs. */
package dev.bobbin.itests.endurance;
