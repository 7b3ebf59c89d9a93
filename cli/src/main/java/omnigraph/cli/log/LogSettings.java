package omnigraph.cli.log;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import org.slf4j.event.Level;

record LogSettings(LogFormat format, Level level) {
    static LogSettings fromEnvironment(Map<String, String> environment) {
        return new LogSettings(
                choose(environment, "LOG_FORMAT", LogFormat.TEXT), choose(environment, "LOG_LEVEL", Level.INFO));
    }

    /** Libraries never get below warnings, since what they say there can hold headers and bodies. */
    Level levelOf(String logger) {
        return logger.startsWith("omnigraph.") || level == Level.ERROR ? level : Level.WARN;
    }

    private static <T extends Enum<T>> T choose(Map<String, String> environment, String variable, T byDefault) {
        String text = environment.getOrDefault(variable, "").strip();
        T[] choices = byDefault.getDeclaringClass().getEnumConstants();
        for (T choice : choices) {
            if (choice.name().equalsIgnoreCase(text.isEmpty() ? byDefault.name() : text)) {
                return choice;
            }
        }
        String names = Stream.of(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        throw GraphException.invalidInput("%s must be one of %s, but is '%s'".formatted(variable, names, text));
    }
}
