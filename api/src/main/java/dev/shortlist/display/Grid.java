package dev.shortlist.display;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A table whose cells are already formatted as text. */
public record Grid(List<String> header, List<List<String>> rows) {
    private record Column<T>(String heading, Function<T, String> cell) {}

    /** Builds a grid a column at a time. */
    public static final class Builder<T> {
        private final Collection<T> rows;
        private final List<Column<T>> columns = new ArrayList<>();

        private Builder(Collection<T> rows) {
            this.rows = rows;
        }

        public Builder<T> column(String heading, Function<T, String> cell) {
            columns.add(new Column<>(heading, cell));
            return this;
        }

        /** Adds a column, unless all its cells are empty. */
        public Builder<T> optional(String heading, Function<T, String> cell) {
            return rows.stream().map(cell).allMatch(String::isEmpty) ? this : column(heading, cell);
        }

        public Grid build() {
            return new Grid(
                    columns.stream().map(Column::heading).toList(),
                    rows.stream()
                            .map(row -> columns.stream()
                                    .map(column -> column.cell.apply(row))
                                    .toList())
                            .toList());
        }
    }

    public static <T> Builder<T> of(Collection<T> rows) {
        return new Builder<>(rows);
    }
}
