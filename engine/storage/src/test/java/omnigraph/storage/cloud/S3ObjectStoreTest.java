package omnigraph.storage.cloud;

class S3ObjectStoreTest extends CloudStoreContract {
    S3ObjectStoreTest() {
        super(TestStore.S3);
    }
}
