package dev.bobbin.daemon.net;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The calls of the C library that Java lacks. */
interface LibC extends Library {
    LibC INSTANCE = Native.load("c", LibC.class);

    int socket(int domain, int type, int protocol) throws LastErrorException;

    NativeLong send(int socket, byte[] message, NativeLong length, int flags) throws LastErrorException;

    NativeLong recv(int socket, byte[] message, NativeLong length, int flags) throws LastErrorException;

    int close(int descriptor);

    int geteuid();

    /** The result is overwritten by the next call. */
    @Nullable
    Pointer getpwnam(String name);
}
