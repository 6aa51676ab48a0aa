package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Names;
import dev.berth.unloading.heap.Trail;
import dev.berth.unloading.heap.Walk;

/** A mapper in lib/ keeps a read-only copy of its serializers, which is no Map and can only be flushed whole. */
final class Jackson implements Cure {
    @Override
    public boolean cut(Patient patient, Trail trail, Walk walk) {
        for (Object each : trail.objects()) {
            if (!patient.owner.owns(each) && Names.of(each).endsWith("jackson.databind.ser.SerializerCache")) {
                Jdk.call(each, "flush");
                patient.report(
                        "flushing the serializers of a shared Jackson mapper",
                        "Give the app an ObjectMapper of its own.");
                return true;
            }
        }
        return false;
    }
}
