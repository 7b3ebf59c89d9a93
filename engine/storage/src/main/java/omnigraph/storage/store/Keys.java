package omnigraph.storage.store;

/** What an object may be called. */
public final class Keys {
    private Keys() {}

    /** Returns its argument, if no part of it is empty or starts with a dot. */
    public static String check(String key) {
        if (!isKey(key)) {
            throw new IllegalArgumentException("a part of '%s' is empty or starts with a dot".formatted(key));
        }
        return key;
    }

    public static boolean isKey(String text) {
        String delimited = "/" + text + "/";
        return !delimited.contains("//") && !delimited.contains("/.");
    }
}
