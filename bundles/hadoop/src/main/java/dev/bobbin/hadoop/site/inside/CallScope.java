package dev.bobbin.hadoop.site.inside;

import dev.bobbin.hadoop.site.bridge.HadoopLibrary.RejectedTokenException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;

/** Runs work as one user, with the site's class loader for a context. */
record CallScope(UserGroupInformation user) {
    interface Work<T> {
        T call() throws IOException, InterruptedException, ReflectiveOperationException;
    }

    interface Step {
        void run() throws IOException, InterruptedException;
    }

    static CallScope ofLoginUser() throws IOException {
        return new CallScope(asNobody(UserGroupInformation::getLoginUser));
    }

    <T> T call(Work<T> work) throws IOException {
        return asNobody(() -> {
            UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();
            return user.doAs((PrivilegedExceptionAction<T>) work::call);
        });
    }

    void run(Step step) throws IOException {
        call(() -> {
            step.run();
            return true;
        });
    }

    /** For what comes before the login. */
    static <T> T asNobody(Work<T> work) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(CallScope.class.getClassLoader());
        try {
            return work.call();
        } catch (InterruptedException e) {
            thread.interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (SecretManager.InvalidToken e) {
            throw new RejectedTokenException(e);
        } catch (LinkageError | ReflectiveOperationException e) {
            throw new IOException("The site's Hadoop cannot load a class: " + e, e);
        } finally {
            thread.setContextClassLoader(outer);
        }
    }
}
