package dev.bobbin.itests.jobs;

import java.nio.ByteBuffer;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** A stock client with a ticket, which prints what two delegation tokens are good for. An application brings the first. */
public final class TokenTour {
    private static final Configuration CONFIGURATION = new YarnConfiguration();
    private static final long POLL_MILLIS = 250;

    private TokenTour() {}

    public static void main(String[] args) throws Exception {
        try (YarnClient client = client()) {
            Token<?> brought = tokenFrom(client);
            ApplicationId id = submitWith(brought, client);
            Token<?> left = tokenFrom(client);
            System.out.println("a new token: " + isGood(left));
            awaitRefusal(left);
            System.out.println("the older one, once the new has expired: " + isGood(brought));
            client.killApplication(id);
            awaitRefusal(brought);
            System.out.println("it ends with its application");
        }
    }

    /** The test that started this has a time limit. */
    private static void awaitRefusal(Token<?> token) throws Exception {
        while (isGood(token)) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static YarnClient client() {
        YarnClient client = YarnClient.createYarnClient();
        client.init(CONFIGURATION);
        client.start();
        return client;
    }

    private static Token<?> tokenFrom(YarnClient client) throws Exception {
        return ConverterUtils.convertFromYarn(
                client.getRMDelegationToken(new Text("yarn")),
                ClientRMProxy.getRMDelegationTokenService(CONFIGURATION));
    }

    private static ApplicationId submitWith(Token<?> token, YarnClient client) throws Exception {
        Credentials credentials = new Credentials();
        credentials.addToken(token.getService(), token);
        DataOutputBuffer bytes = new DataOutputBuffer();
        credentials.writeTokenStorageToStream(bytes);
        ApplicationSubmissionContext submission = client.createApplication().getApplicationSubmissionContext();
        submission.setResource(Resource.newInstance(128, 1));
        submission.setAMContainerSpec(ContainerLaunchContext.newInstance(
                null, null, List.of("sleep 600"), null, ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength()), null));
        return client.submitApplication(submission);
    }

    private static boolean isGood(Token<?> token) throws Exception {
        UserGroupInformation bearer = UserGroupInformation.createRemoteUser("bearer");
        bearer.addToken(token);
        return bearer.doAs((PrivilegedExceptionAction<Boolean>) () -> {
            try (YarnClient client = client()) {
                return !client.getApplications().isEmpty();
            } catch (SecretManager.InvalidToken refused) {
                return false;
            }
        });
    }
}
