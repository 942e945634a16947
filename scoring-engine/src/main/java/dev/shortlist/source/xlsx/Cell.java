package dev.shortlist.source.xlsx;

/**
 * A cell of a sheet.
 *
 * @param column the column index, starting at 0
 * @param value a number's digits, or else its text; empty for an empty cell
 */
public record Cell(int row, int column, Kind kind, String value, Format format) {
    /** What a cell holds. */
    public enum Kind {
        TEXT,
        NUMBER,
        /** A formula with no saved result. */
        UNCALCULATED
    }

    /** How a number is shown: by a built-in format's number, or by a code such as {@code dd/mm/yy}. */
    public record Format(int id, String code) {
        static final Format GENERAL = new Format(0, "");
    }

    /** Returns the cell's address, such as B3. */
    public String address() {
        String letters = "";
        for (int rest = column + 1; rest > 0; rest = (rest - 1) / 26) {
            letters = (char) ('A' + (rest - 1) % 26) + letters;
        }
        return letters + row;
    }
}
