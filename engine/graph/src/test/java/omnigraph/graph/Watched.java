package omnigraph.graph;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Real stores that tell a test of each call. */
public final class Watched {
    private Watched() {}

    interface Watcher {
        void called(String method, @Nullable Object result);
    }

    /** The watcher runs on the caller's thread, before the call returns. */
    static <T> T after(Class<T> type, T real, Watcher watcher) {
        return around(type, real, (_, _) -> {}, watcher);
    }

    static <T> T before(Class<T> type, T real, Watcher watcher) {
        return around(type, real, watcher, (_, _) -> {});
    }

    /** The stand-in is given the arguments of each call of this method. */
    public static <T> T instead(Class<T> type, T real, String replaced, Function<Object[], Object> standIn) {
        return proxy(
                type,
                (_, method, arguments) ->
                        method.getName().equals(replaced) ? standIn.apply(arguments) : call(real, method, arguments));
    }

    private static <T> T around(Class<T> type, T real, Watcher before, Watcher after) {
        return proxy(type, (_, method, arguments) -> {
            before.called(method.getName(), null);
            Object result = call(real, method, arguments);
            after.called(method.getName(), result);
            return result;
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object call(Object real, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }
}
