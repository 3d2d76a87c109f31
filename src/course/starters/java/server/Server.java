import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A Night Train server that has reached stage 1: it answers pings and says goodbye. */
public class Server {
    public static void main(String[] args) throws IOException {
        String port = args.length > 0 ? args[0] : System.getenv().getOrDefault("PORT", "1873");
        // Only this computer can reach 127.0.0.1. Use "0.0.0.0" to let others in.
        InetAddress host = InetAddress.getByName("127.0.0.1");
        int backlog = 128; // How many new clients may wait for accept().
        try (ServerSocket listener = new ServerSocket(Integer.parseInt(port), backlog, host)) {
            System.out.println("Listening on port " + port);
            while (true) {
                // accept() waits until a client connects. The try block closes the socket.
                try (Socket client = listener.accept()) {
                    serve(client);
                } catch (IOException error) { // One broken connection must not stop the server.
                    System.err.println("Lost a client: " + error.getMessage());
                }
            }
        }
    }

    /** Talks to one client until it quits or goes away. */
    static void serve(Socket client) throws IOException {
        byte[] buffer = new byte[1024];
        while (true) {
            int count = client.getInputStream().read(buffer); // Waits until some bytes arrive.
            if (count == -1) { // The client has closed the connection.
                return;
            }
            // A shortcut: this takes one read for one line. Stage 2 shows why that is wrong.
            String line = new String(buffer, 0, count, UTF_8);
            if (line.startsWith("CPING")) {
                send(client, "PINGB");
            } else if (line.startsWith("QUITR")) {
                send(client, "QUITC");
                return;
            }
        }
    }

    /** Sends one message. Every message ends in a line feed, also on Windows. */
    static void send(Socket client, String line) throws IOException {
        client.getOutputStream().write((line + "\n").getBytes(UTF_8));
    }
}
