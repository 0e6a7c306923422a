package dev.bobbin.hadoop.rm.calls;

import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.RpcServer;
import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Enters calls in the audit log. */
public record Auditor(AuditLog log) {
    /** Has a handler's outcome noted, with what the request is about. */
    public <R> CallTable.Handler<R> of(String operation, Function<R, Object> target, CallTable.Handler<R> handler) {
        return request -> {
            AuditLog.Event event = new AuditLog.Event(
                    RpcServer.caller().getUserName(),
                    String.valueOf(Server.getRemoteAddress()),
                    operation,
                    target.apply(request).toString());
            try {
                Message answer = handler.answer(request);
                log.note(event, true, "");
                return answer;
            } catch (YarnException | IOException | RuntimeException e) {
                log.note(event, false, Causes.summary(e));
                throw e;
            }
        };
    }
}
