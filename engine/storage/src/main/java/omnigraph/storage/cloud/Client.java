package omnigraph.storage.cloud;

/** All that talks to one bucket. */
record Client(Transport transport, Dialect dialect, Creations creations) {
    static Client of(Provider provider, String bucket, Settings settings, Traffic traffic) {
        Signer signer = switch (provider) {
            case S3 -> new S3Signer(bucket, settings);
            case AZURE -> new AzureSigner(bucket, settings);
        };
        var transport = new Transport(provider.scheme() + "://" + bucket, signer, traffic, settings.timeout());
        Dialect dialect = switch (provider) {
            case S3 -> new S3Dialect(transport);
            case AZURE -> new AzureDialect(transport);
        };
        return new Client(transport, dialect, new Creations(transport, dialect));
    }
}
