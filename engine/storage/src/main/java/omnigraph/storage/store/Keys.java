package omnigraph.storage.store;

/** What an object may be called. */
public final class Keys {
    private Keys() {}

    /** Returns its argument, if no part of it is empty or starts with a dot. */
    public static String check(String key) {
        String delimited = "/" + key + "/";
        if (delimited.contains("//") || delimited.contains("/.")) {
            throw new IllegalArgumentException("a part of '%s' is empty or starts with a dot".formatted(key));
        }
        return key;
    }
}
