package omnigraph.cli.command;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a length of time such as {@code 7d}. The unit is required, since a wrong guess could delete history. */
final class Period implements ITypeConverter<Duration> {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})(ms|[smhdw])");
    private static final Map<String, Duration> UNITS = Map.of(
            "ms",
            Duration.ofMillis(1),
            "s",
            Duration.ofSeconds(1),
            "m",
            Duration.ofMinutes(1),
            "h",
            Duration.ofHours(1),
            "d",
            Duration.ofDays(1),
            "w",
            Duration.ofDays(7));

    @Override
    public Duration convert(String text) {
        Matcher period = FORM.matcher(text);
        if (!period.matches()) {
            throw new TypeConversionException(
                    "'%s' is not a whole number with one of the units ms, s, m, h, d and w, such as 7d"
                            .formatted(text));
        }
        return Objects.requireNonNull(UNITS.get(period.group(2))).multipliedBy(Long.parseLong(period.group(1)));
    }
}
