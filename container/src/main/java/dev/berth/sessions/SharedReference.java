package dev.berth.sessions;

import java.io.Serializable;

/** Stands for one of the objects that several sessions share. The name of this record is part of the stored format. */
public record SharedReference(int block, int index) implements Serializable {}
