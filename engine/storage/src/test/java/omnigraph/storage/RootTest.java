package omnigraph.storage;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import omnigraph.compiler.error.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RootTest {
    @ParameterizedTest
    @CsvSource({
        "s3://depot, s3://depot/graphs/a",
        "S3://depot/, s3://depot/graphs/a",
        "s3://depot/fleet/, s3://depot/fleet/graphs/a",
        "az://depot/north/fleet, az://depot/north/fleet/graphs/a",
        "file:///srv/my%20fleet, /srv/my fleet/graphs/a",
        "my%20fleet, my%20fleet/graphs/a"
    })
    void aChildLiesBeneathItsParent(String text, String child) {
        assertThat(parse(text).child("graphs/a")).hasToString(child).isEqualTo(parse(child));
    }

    @Test
    void aFileUriIsAFolder() {
        assertThat(parse("file:///srv/fleet")).isEqualTo(Root.of(Path.of("/srv/fleet")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gs://depot/a",
                "s3://",
                "s3:///a",
                "s3://Depot/a",
                "s3://depot//a",
                "az://depot/a/../b",
                "file://host/a"
            })
    void aMalformedRootIsNamed(String text) {
        assertFails(ErrorCode.INVALID_INPUT, () -> parse(text)).withMessageContaining(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3://id:hunter2@depot/a", "az://depot/a?sig=hunter2"})
    void aSecretInARootIsRefusedAndNotRepeated(String text) {
        assertFails(ErrorCode.INVALID_INPUT, () -> parse(text)).withMessageNotContaining("hunter2");
    }

    private static Root parse(String text) {
        return Root.parse(text, Map.of());
    }
}
