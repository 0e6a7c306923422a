package dev.bobbin.host;

/**
 * Which jar a plugin came in, and who signed it. The last two are empty if nobody did.
 *
 * @param sha256 of the whole file
 * @param signer the subject of the signer's certificate, which is the signer's own word unless the certificate is trusted
 * @param fingerprint the SHA-256 of that certificate
 */
public record Provenance(String sha256, String signer, String fingerprint) {}
