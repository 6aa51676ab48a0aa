package dev.berth.feature.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The stored form of a session's attributes. Each is serialised alone, so that one that cannot be read does not affect
 * the others. Attributes that share an object are also serialised together, so that they still share it when they are
 * read back.
 *
 * @param together one object stream of the attributes that share objects, in the order of the list
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record SerializedAttributes(List<Attribute> list, byte[] together) {
    private static final int FORMAT = 1;

    record Attribute(String name, String type, boolean shares, byte[] alone) {
        Attribute withShares(boolean value) {
            return new Attribute(name, type, value, alone);
        }
    }

    static SerializedAttributes from(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        int format = in.readUnsignedByte();
        if (format != FORMAT) {
            throw new IOException("it has format " + format + ", and this Berth reads " + FORMAT);
        }
        List<Attribute> list = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            list.add(new Attribute(new String(readBlock(in), UTF_8), in.readUTF(), in.readBoolean(), readBlock(in)));
        }
        return new SerializedAttributes(list, readBlock(in));
    }

    byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeInt(list.size());
            for (Attribute attribute : list) {
                writeBlock(out, attribute.name().getBytes(UTF_8));
                out.writeUTF(attribute.type());
                out.writeBoolean(attribute.shares());
                writeBlock(out, attribute.alone());
            }
            writeBlock(out, together);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static void writeBlock(DataOutputStream out, byte[] block) throws IOException {
        out.writeInt(block.length);
        out.write(block);
    }

    static byte[] readBlock(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] block = in.readNBytes(Math.max(length, 0));
        if (block.length != length) {
            throw new IOException("it is cut short");
        }
        return block;
    }
}
