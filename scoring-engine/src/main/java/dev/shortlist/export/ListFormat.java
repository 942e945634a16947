package dev.shortlist.export;

import com.google.common.base.Enums;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.Locale;

/** The kinds of file that a list is written as. */
public enum ListFormat {
    CSV,
    XLSX,
    PARQUET;

    public static ListFormat parse(String text) {
        return Enums.getIfPresent(ListFormat.class, text.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> ShortlistException.invalid(
                        Names.quote(text) + " is not a list format. Choose csv, xlsx or parquet."));
    }

    String extension() {
        return "." + name().toLowerCase(Locale.ROOT);
    }
}
