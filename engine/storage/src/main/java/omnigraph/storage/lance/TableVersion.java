package omnigraph.storage.lance;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A detached Lance version, whose number is negative, and all that reading it needs. */
public record TableVersion(long version, List<Fragment> fragments) {

    public TableVersion {
        fragments = List.copyOf(fragments);
    }

    public static TableVersion readFrom(DataInput in) throws IOException {
        long version = in.readLong();
        List<Fragment> fragments = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            fragments.add(Fragment.readFrom(in));
        }
        return new TableVersion(version, fragments);
    }

    public void writeTo(DataOutput out) throws IOException {
        out.writeLong(version);
        out.writeInt(fragments.size());
        for (Fragment fragment : fragments) {
            fragment.writeTo(out);
        }
    }
}
