package dev.bobbin.hadoop.flow;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.hadoop.flow.ServerPatch.Redirect;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.ipc.Server;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails, with the member's name, when a new Hadoop has moved something private on which the bounds rely. */
class HadoopUpgradeTest {
    @BeforeAll
    static void hadoopHasEveryMemberAndMakesEveryCall() {
        ServerPatch.apply();
    }

    static List<Redirect> redirects() {
        return ServerPatch.REDIRECTS;
    }

    @ParameterizedTest
    @MethodSource("redirects")
    void eachHookIsThereForHadoopToCall(Redirect redirect) {
        int arguments = redirect.hook().indexOf('(');
        MethodType type = MethodType.fromMethodDescriptorString(
                redirect.hook().substring(arguments), Server.class.getClassLoader());

        assertThatNoException()
                .isThrownBy(() -> MethodHandles.publicLookup()
                        .findStatic(redirect.hookClass(), redirect.hook().substring(0, arguments), type));
    }

    @ParameterizedTest
    @MethodSource("redirects")
    void aCallThatHasGoneIsNamed(Redirect redirect) throws IOException {
        byte[] withoutTheCall = ServerPatch.patch(ServerPatch.original(redirect.className()), redirect);

        assertThatThrownBy(() -> ServerPatch.patch(withoutTheCall, redirect))
                .isInstanceOf(LinkageError.class)
                .hasMessageContainingAll(redirect.className(), redirect.caller(), redirect.callee(), "0 times");
    }

    @Test
    void aMemberThatHasGoneOrChangedItsTypeIsNamed() {
        assertThatThrownBy(() -> ServerInternals.field("Server$Connection", "packet", ByteBuffer.class))
                .hasMessageContaining("ByteBuffer Server$Connection.packet");
        assertThatThrownBy(() -> ServerInternals.field("Server$Connection", "data", byte[].class))
                .hasMessageContaining("byte[] Server$Connection.data");
        assertThatThrownBy(() -> ServerInternals.method(Server.class, "closeConnection", int.class))
                .hasMessageContaining("Server.closeConnection(int)");
    }
}
