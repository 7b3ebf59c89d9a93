package omnigraph.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import omnigraph.async.wire.Wire;
import omnigraph.cli.output.Printable;
import org.slf4j.event.KeyValuePair;

/** Each renders an entry without the newline that ends it. */
enum LogFormat {
    /** Only an entry starts in the first column: the lines of a stack trace are indented. */
    TEXT {
        @Override
        byte[] render(LogEntry entry) {
            String logger = entry.logger().substring(entry.logger().lastIndexOf('.') + 1);
            var text = new StringBuilder(TIME.format(entry.time()) + " " + entry.level() + " " + logger + " - ")
                    .append(Printable.line(entry.message()));
            for (KeyValuePair field : entry.fields()) {
                text.append(' ').append(field.key).append('=').append(quoteIfNeeded(String.valueOf(field.value)));
            }
            if (entry.failure() != null) {
                Throwables.getStackTraceAsString(entry.failure())
                        .lines()
                        .forEach(line -> text.append("\n\t").append(Printable.line(line.strip())));
            }
            return text.toString().getBytes(UTF_8);
        }
    },
    JSON {
        @Override
        byte[] render(LogEntry entry) {
            Wire line = json -> {
                json.writeStringField("time", TIME.format(entry.time()));
                json.writeStringField("level", entry.level().name().toLowerCase(Locale.ROOT));
                json.writeStringField("logger", entry.logger());
                json.writeStringField("message", entry.message());
                for (KeyValuePair field : entry.fields()) {
                    json.writeFieldName(field.key);
                    if (field.value instanceof Number number) {
                        json.writeNumber(number.toString());
                    } else {
                        json.writeString(String.valueOf(field.value));
                    }
                }
                if (entry.failure() != null) {
                    json.writeStringField("exception", Throwables.getStackTraceAsString(entry.failure()));
                }
            };
            return line.toJson();
        }
    };

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    abstract byte[] render(LogEntry entry);

    private static String quoteIfNeeded(String value) {
        boolean plain = !value.isEmpty() && value.chars().allMatch(c -> c > ' ' && c < 0x7f && c != '"' && c != '=');
        return plain ? value : '"' + Printable.line(value.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }
}
