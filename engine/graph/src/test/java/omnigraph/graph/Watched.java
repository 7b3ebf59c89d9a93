package omnigraph.graph;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Real stores that tell a test of each call. */
final class Watched {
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

    private static <T> T around(Class<T> type, T real, Watcher before, Watcher after) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    before.called(method.getName(), null);
                    try {
                        Object result = method.invoke(real, arguments);
                        after.called(method.getName(), result);
                        return result;
                    } catch (InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                }));
    }
}
