package dev.bobbin.host;

/**
 * A bundle that is not started, because the daemon has died with it. Its jar stays, if it had been stored.
 *
 * @param since epoch milliseconds
 * @param cause a sentence
 */
public record LeftOutPlugin(String origin, long since, String cause) {
    /** For the operator. */
    public String notice() {
        return "The plugin " + origin + " is left out. " + cause + " To put it back: bobbin plugin reinstate " + origin
                + ", with --nodes for a node's.";
    }
}
