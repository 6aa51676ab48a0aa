package dev.berth.sessions;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.Fields;

/**
 * A posted form that waits for its sender to log in, which Jetty keeps in a class that is not serialisable. The name
 * of this record is part of the stored format.
 */
public record SavedForm(Map<String, List<String>> values) implements Serializable {
    public static SavedForm of(Fields form) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        form.forEach(field -> values.put(field.getName(), new ArrayList<>(field.getValues())));
        return new SavedForm(values);
    }

    public Fields toFields() {
        Fields form = new Fields(true);
        values.forEach((name, list) -> list.forEach(value -> form.add(name, value)));
        return form;
    }
}
