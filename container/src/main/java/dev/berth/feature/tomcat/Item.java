package dev.berth.feature.tomcat;

/**
 * Something in another container's descriptor that Berth does not apply. It holds names and never values, which may be
 * secrets.
 *
 * @param name distinguishes it from the file's other items; empty where the item is the whole file
 * @param text how the log shows it, such as {@code <Parameter> token}
 */
record Item(String file, String name, String text, String advice, boolean mayRestrictAccess) {
    /** How {@code safe-to-ignore} names it, such as {@code context.xml:JNDIRealm}. */
    String key() {
        String fileName = file.substring(file.indexOf('/') + 1);
        return name.isEmpty() ? fileName : fileName + ":" + name.replaceAll("[^\\w.+-]", "_");
    }
}
