package omnigraph.dataplane.oidc;

import io.netty.util.NetUtil;
import java.net.InetAddress;

/** What a host's name alone tells, without asking DNS. */
public final class HostNames {
    private HostNames() {}

    public static boolean isLoopback(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal == null ? host.equalsIgnoreCase("localhost") : literal.isLoopbackAddress();
    }

    /** Whether nobody can point it at an address of their choice. */
    public static boolean isFixed(String host) {
        return isLoopback(host) || NetUtil.createInetAddressFromIpAddressString(host) != null;
    }
}
