package omnigraph.cli.command;

/** The command line is wrong, in a way that only shows once it is parsed. */
final class Misuse extends RuntimeException {
    Misuse(String advice) {
        super(advice, null, false, false);
    }
}
