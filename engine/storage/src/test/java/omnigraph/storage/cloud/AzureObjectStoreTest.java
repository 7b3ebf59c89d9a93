package omnigraph.storage.cloud;

class AzureObjectStoreTest extends CloudStoreContract {
    AzureObjectStoreTest() {
        super(TestStore.AZURE);
    }
}
