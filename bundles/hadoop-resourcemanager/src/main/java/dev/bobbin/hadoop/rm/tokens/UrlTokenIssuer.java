package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import dev.bobbin.resourcemanager.recovery.TokenStore;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.security.client.RMDelegationTokenIdentifier;

/** Serves the web routes from the same tokens as RPC. */
public record UrlTokenIssuer(DelegationSecrets secrets, TokenStore store) implements TokenIssuer {
    @Override
    public IssuedToken issue(String owner, Optional<String> gateway, String renewer) {
        return refusing(() -> {
            RMDelegationTokenIdentifier identifier = new RMDelegationTokenIdentifier(
                    new Text(owner), new Text(renewer), gateway.map(Text::new).orElse(null));
            return describe(
                    store.issue(renewer, secrets.getCurrentTokensSize(), () -> new Token<>(identifier, secrets)));
        });
    }

    @Override
    public long renew(String token, String caller) {
        return refusing(() -> {
            Token<RMDelegationTokenIdentifier> decoded = decode(token);
            // Hadoop's refusals would otherwise come first, and tell of a token that the caller does not hold.
            describe(decoded);
            return store.change(() -> secrets.renewToken(decoded, caller));
        });
    }

    @Override
    public void cancel(String token, String caller) {
        refusing(() -> {
            Token<RMDelegationTokenIdentifier> decoded = decode(token);
            return store.change(() -> secrets.cancel(decoded, caller));
        });
    }

    @Override
    public Optional<IssuedToken> verify(String token) {
        try {
            return Optional.of(refusing(() -> describe(decode(token))));
        } catch (KernelException invalid) {
            return Optional.empty();
        }
    }

    private IssuedToken describe(Token<RMDelegationTokenIdentifier> token) throws IOException {
        RMDelegationTokenIdentifier identifier = DelegationSecrets.identifier(token.getIdentifier());
        secrets.verifyToken(identifier, token.getPassword());
        return new IssuedToken(
                token.encodeToUrlString(),
                identifier.getKind().toString(),
                identifier.getUser().getShortUserName(),
                identifier.getRenewer().toString(),
                secrets.expiryOf(identifier),
                identifier.getMaxDate());
    }

    /** Hadoop's reader would allocate as many bytes as a malformed token claims to have. */
    private static Token<RMDelegationTokenIdentifier> decode(String text) throws IOException {
        DataInputStream in = new DataInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(text.strip())));
        byte[] identifier = field(in);
        return new Token<>(identifier, field(in), RMDelegationTokenIdentifier.KIND_NAME, new Text());
    }

    private static byte[] field(DataInputStream in) throws IOException {
        return in.readNBytes(WritableUtils.readVIntInRange(in, 0, in.available()));
    }

    private static <T> T refusing(AuditLog.Work<T, IOException> work) {
        try {
            return HadoopContext.call(work::run);
        } catch (AccessControlException e) {
            throw new KernelException(Fault.ACCESS_DENIED, String.valueOf(e.getMessage()));
        } catch (IOException | IllegalArgumentException e) {
            throw new KernelException(
                    Fault.INVALID_REQUEST,
                    "The token is malformed, has expired or been cancelled, or is not this cluster's.");
        }
    }
}
