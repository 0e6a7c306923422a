package dev.bobbin.client.model;

/**
 * The jar of an installed plugin. The last two are empty if nobody signed it.
 *
 * @param signer the subject of the signer's certificate
 * @param fingerprint the SHA-256 of that certificate, as in {@code bobbin.trusted-signers}
 */
public record JarInfo(String sha256, String signer, String fingerprint) {}
