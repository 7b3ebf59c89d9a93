package omnigraph.cli.server;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * SIGTERM or SIGINT. A shutdown hook will not do: it could choose the exit code only by halting the JVM in the middle
 * of the other hooks.
 */
final class StopSignal {
    private final CountDownLatch received = new CountDownLatch(1);

    StopSignal() {
        try {
            listen();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JDK lacks the module jdk.unsupported", e);
        }
    }

    /** Uses sun.misc.Signal, which the JDK keeps for this purpose, by reflection because javac warns of it. */
    private void listen() throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal"), handler = Class.forName("sun.misc.SignalHandler");
        MethodHandle countDown = MethodHandles.lookup().bind(received, "countDown", MethodType.methodType(void.class));
        Object onSignal =
                MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(countDown, 0, signal));
        for (String name : List.of("TERM", "INT")) {
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), onSignal);
        }
    }

    void await() throws InterruptedException {
        received.await();
    }
}
