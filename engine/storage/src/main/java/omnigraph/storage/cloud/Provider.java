package omnigraph.storage.cloud;

/** A kind of object store. */
public enum Provider {
    S3("s3"),
    AZURE("az");

    private final String scheme;

    Provider(String scheme) {
        this.scheme = scheme;
    }

    public static Provider of(String scheme) {
        for (Provider provider : values()) {
            if (provider.scheme.equals(scheme)) {
                return provider;
            }
        }
        throw new IllegalArgumentException("its scheme is not file, s3 or az");
    }

    public String scheme() {
        return scheme;
    }
}
