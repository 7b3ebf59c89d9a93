package omnigraph.cli.server;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * SIGTERM or SIGINT. A shutdown hook will not do: it could choose the exit code only by halting the JVM in the middle
 * of the other hooks.
 */
final class StopSignal {
    enum Kind {
        TERM,
        INT
    }

    private final BlockingQueue<Kind> received = new LinkedBlockingQueue<>();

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
        MethodHandle add = MethodHandles.publicLookup()
                .findVirtual(Queue.class, "add", MethodType.methodType(boolean.class, Object.class));
        for (Kind kind : Kind.values()) {
            MethodHandle note =
                    MethodHandles.dropArguments(MethodHandles.insertArguments(add, 0, received, kind), 0, signal);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(kind.name()),
                            MethodHandleProxies.asInterfaceInstance(handler, note));
        }
    }

    Kind await() throws InterruptedException {
        return received.take();
    }
}
