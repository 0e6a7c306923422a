package dev.bobbin.itests.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;

/** A program with a ticket, which prints what a delegation token from REST is good for. It takes the ResourceManager's URL and its own user. */
public final class RestTokenTour {
    private RestTokenTour() {}

    public static void main(String[] args) throws IOException {
        String route = args[0] + "/ws/v1/cluster/delegation-token";
        String issued = call("POST", route, "", "{\"renewer\": \"" + args[1] + "\"}");
        String token = issued.replaceFirst(".*\"token\":\"([^\"]*)\".*", "$1");
        System.out.println("issued: " + issued.replace(token, "TOKEN"));
        System.out.println("used: " + call("GET", args[0] + "/api/v1/session", token, ""));
        System.out.println("renewed: " + call("POST", route + "/expiration", token, ""));
        System.out.println("truncated: " + call("POST", route + "/expiration", token.substring(0, 20), ""));
        System.out.println("cancelled: " + call("DELETE", route, token, ""));
        System.out.println("renewed again: " + call("POST", route + "/expiration", token, ""));
    }

    /** The JDK answers a challenge with the ticket. */
    private static String call(String method, String url, String token, String body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setRequestMethod(method);
        if (!token.isEmpty()) {
            connection.setRequestProperty("Hadoop-YARN-RM-Delegation-Token", token);
        }
        if (method.equals("POST")) {
            connection.setDoOutput(true);
            connection.getOutputStream().write(body.getBytes(UTF_8));
        }
        int status = connection.getResponseCode();
        return status == 200 ? "200 " + new String(connection.getInputStream().readAllBytes(), UTF_8) : "" + status;
    }
}
