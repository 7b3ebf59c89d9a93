package omnigraph.cli.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Where to listen. Port 0 takes any free port. */
public record Address(String host, int port) {
    public static final Address DEFAULT = new Address("127.0.0.1", 8080);

    private static final Pattern SYNTAX = Pattern.compile("(?:\\[(?<ipv6>[^]]+)]|(?<host>[^:\\[]+)):(?<port>.*)");
    private static final int LAST_PORT = 65_535;

    public static final class Parser implements ITypeConverter<Address> {
        @Override
        public Address convert(String text) {
            Matcher parts = SYNTAX.matcher(text);
            if (!parts.matches()) {
                throw new TypeConversionException("'" + text + "' is not HOST:PORT, as in 127.0.0.1:80 or [::1]:80");
            }
            String host = parts.group("host") != null ? parts.group("host") : parts.group("ipv6");
            return new Address(host, parsePort(parts.group("port")));
        }
    }

    public static final class LoopbackPort implements ITypeConverter<Address> {
        @Override
        public Address convert(String text) {
            return DEFAULT.withPort(parsePort(text));
        }
    }

    private static int parsePort(String text) {
        if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > LAST_PORT) {
            throw new TypeConversionException("'" + text + "' is not a port from 0 to " + LAST_PORT);
        }
        return Integer.parseInt(text);
    }

    public Address withPort(int other) {
        return new Address(host, other);
    }

    public boolean isFree() {
        try (var _ = new ServerSocket(port, 1, InetAddress.getByName(host))) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
