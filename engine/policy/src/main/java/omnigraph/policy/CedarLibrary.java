package omnigraph.policy;

import com.cedarpolicy.BasicAuthorizationEngine;
import com.cedarpolicy.model.policy.Policy;
import com.cedarpolicy.model.policy.PolicySet;
import com.cedarpolicy.value.EntityIdentifier;
import com.cedarpolicy.value.EntityTypeName;
import com.cedarpolicy.value.EntityUID;
import com.fizzed.jne.JNE;
import java.io.File;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** Loads Cedar's native library and removes the copy that it was unpacked to, which a killed process would leave. */
final class CedarLibrary {
    /** Each of these unpacks the library again if it is gone when the class is first used. */
    private static final List<Class<?>> LOADERS = List.of(
            BasicAuthorizationEngine.class,
            PolicySet.class,
            Policy.class,
            EntityUID.class,
            EntityTypeName.class,
            EntityIdentifier.class);

    private CedarLibrary() {}

    static void load() {
        try {
            for (Class<?> loader : LOADERS) {
                MethodHandles.lookup().ensureInitialized(loader);
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cedar's classes are not public", e);
        }
        // Where a loaded library cannot be deleted, Cedar's own attempt at exit remains.
        File library = JNE.findLibrary("cedar_java_ffi");
        List.of(library, new File(library + ".hash"), library.getParentFile()).forEach(File::delete);
    }
}
