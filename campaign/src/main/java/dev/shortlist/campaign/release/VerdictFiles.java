package dev.shortlist.campaign.release;

import com.google.common.io.ByteStreams;
import dev.shortlist.campaign.selection.Board;
import dev.shortlist.workspace.Folder;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.api.java.JavaRDD;

/**
 * The {@link Verdict} of every customer of a run: for each of the run's files, a gzip file with a byte for each row.
 * Where the cut had groups, each row's cutoff follows, as a double.
 */
record VerdictFiles(Folder folder) implements Serializable {
    static VerdictFiles of(Folder workspace, String directory) {
        return new VerdictFiles(workspace.resolve(directory + "/verdicts"));
    }

    void write(Board board, JavaRDD<byte[]> verdicts, JavaRDD<double[]> cutoffs) {
        int[] parts = board.layout().parts();
        board.partitions()
                .zip(verdicts)
                .zip(cutoffs)
                .foreach(part -> folder.write(name(parts[part._1()._1()]), out -> {
                    ByteBuffer content = ByteBuffer.allocate(part._1()._2().length + Double.BYTES * part._2().length)
                            .put(part._1()._2());
                    content.asDoubleBuffer().put(part._2());
                    GZIPOutputStream zipped = new GZIPOutputStream(out, 1 << 16) {
                        {
                            def.setLevel(Deflater.BEST_SPEED);
                        }
                    };
                    zipped.write(content.array());
                    zipped.finish();
                }));
    }

    JavaRDD<byte[]> onBoard(Board board) {
        Board.Layout layout = board.layout();
        return board.partitions().map(partition -> read(layout.parts()[partition], layout.size(partition)));
    }

    byte[] read(int part, long rows) {
        return open(part, in -> in.readNBytes((int) rows));
    }

    double cutoff(int part, long rows, int row) {
        return open(part, in -> {
            ByteStreams.skipFully(in, rows + (long) Double.BYTES * row);
            return new DataInputStream(in).readDouble();
        });
    }

    void delete() {
        folder.delete("");
    }

    private interface Reader<T> {
        T read(InputStream in) throws IOException;
    }

    private <T> T open(int part, Reader<T> reader) {
        return folder.io(name(part), () -> {
            try (InputStream in = new GZIPInputStream(folder.open(name(part)), 1 << 16)) {
                return reader.read(in);
            }
        });
    }

    private static String name(int part) {
        return "part-" + part + ".gz";
    }
}
