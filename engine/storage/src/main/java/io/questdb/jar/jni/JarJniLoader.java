package io.questdb.jar.jni;

import omnigraph.storage.lance.NativeLibraries;

/** lance-java is compiled against this interface, under this name. */
public interface JarJniLoader {
    static void loadLib(Class<?> owner, String folder, String name) {
        NativeLibraries.loadLance();
    }
}
