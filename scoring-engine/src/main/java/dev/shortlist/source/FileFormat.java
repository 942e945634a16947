package dev.shortlist.source;

import org.apache.spark.sql.SparkSession;

/** A way of writing a table to files. */
public interface FileFormat {
    /** @param start the first bytes of the source's first file */
    boolean recognises(String fileName, byte[] start);

    Table open(SourceFiles files, SourceDefinition source, SparkSession session);
}
