package dev.shortlist.run.score;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The record of a scored piece (a partition of the source). It is stored once the piece's files are whole, which is how
 * a resumed run knows that the piece is done.
 */
record PieceNote(
        @JsonProperty("result") PieceResult result,
        @JsonProperty("observed") Observations observed) {}
