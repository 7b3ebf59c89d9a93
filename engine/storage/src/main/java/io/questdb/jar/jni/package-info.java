/** Takes the place of the jar-jni library, which unpacks Lance's 180 MB of native code anew in every process. */
@NullMarked
package io.questdb.jar.jni;

import org.jspecify.annotations.NullMarked;
