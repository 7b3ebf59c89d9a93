package omnigraph.storage.cloud;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** The content of a request, which can be read any number of times. */
interface Body {
    long length();

    InputStream open();

    static Body of(byte[] bytes) {
        return new Body() {
            @Override
            public long length() {
                return bytes.length;
            }

            @Override
            public InputStream open() {
                return new ByteArrayInputStream(bytes);
            }
        };
    }
}
