package omnigraph.cli;

import java.util.ArrayList;
import java.util.List;

/** Lets the options that most commands share stand before the command's name. A command that lacks one still refuses it. */
final class LeadingOptions {
    private LeadingOptions() {}

    static String[] movedBehindCommand(String... args) {
        int count = 0;
        while (count < args.length && args[count].matches("(?s)--(yes|quiet|as(=.*)?)")) {
            count += args[count].equals("--as") ? 2 : 1;
        }
        if (count >= args.length) {
            return args;
        }
        List<String> rest = new ArrayList<>(List.of(args).subList(count, args.length));
        rest.addAll(
                rest.contains("--") ? rest.indexOf("--") : rest.size(),
                List.of(args).subList(0, count));
        return rest.toArray(String[]::new);
    }
}
