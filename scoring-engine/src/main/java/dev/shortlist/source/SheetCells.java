package dev.shortlist.source;

import static dev.shortlist.Texts.formatted;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.primitives.Doubles;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.xlsx.Cell;
import dev.shortlist.text.DecimalMark;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Formats spreadsheet cells as text: a number with all its digits, however few are displayed, and a date in ISO 8601.
 *
 * @param mark the decimal mark that the source's settings give
 * @param besideCommas whether a text cell has a comma between digits, in which case 1.234 could be misread as 1234
 * @param dayZero the date of serial number 0 in the workbook
 */
record SheetCells(DecimalMark mark, boolean besideCommas, LocalDate dayZero) {
    /** A spreadsheet keeps 15 digits of a number. */
    private static final double FIRST_ROUNDED = 1e15;

    private static final Pattern NOT_A_CODE = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].");
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final Pattern DATE_CODE = Pattern.compile("(?i)[dmyh]");
    private static final RangeSet<Integer> BUILT_IN_DATES = TreeRangeSet.create(
            List.of(Range.closed(14, 22), Range.closed(27, 36), Range.closed(45, 47), Range.closed(50, 58)));
    private static final Pattern LIKE_THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}[.]\\d{3}");

    String text(Cell cell) {
        if (cell.kind() == Cell.Kind.NUMBER && Doubles.tryParse(cell.value()) != null) {
            double number = Double.parseDouble(cell.value());
            String format = cell.format().code();
            boolean date = BUILT_IN_DATES.contains(cell.format().id())
                    || DATE_CODE
                            .matcher(NOT_A_CODE.matcher(format).replaceAll(""))
                            .find();
            return date ? moment(number) : digits(number, format);
        } else if (cell.kind() == Cell.Kind.UNCALCULATED) {
            throw ShortlistException.invalid(
                    "The formula in cell " + cell.address()
                            + " of the spreadsheet has no saved result. Open the file in a spreadsheet program, recalculate it, and save it again.");
        }
        return ESCAPE.matcher(cell.value())
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private String moment(double days) {
        LocalDateTime moment = dayZero.atStartOfDay().plus(Math.round(days * 86_400_000), ChronoUnit.MILLIS);
        if (days < 1) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
        }
        return (moment.toLocalTime().equals(LocalTime.MIDNIGHT)
                        ? DateTimeFormatter.ISO_LOCAL_DATE
                        : DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                .format(moment);
    }

    private String digits(double number, String format) {
        String digits = Math.abs(number) >= FIRST_ROUNDED
                ? formatted("%.14E", number)
                : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        if (format.matches("0+") && digits.matches("\\d+")) {
            // An account or a postcode, whose format gives back its leading zeros.
            return Strings.padStart(digits, format.length(), '0');
        }
        return mark == DecimalMark.COMMA
                ? digits.replace('.', ',')
                : besideCommas && LIKE_THOUSANDS.matcher(digits).matches() ? digits + "0" : digits;
    }
}
