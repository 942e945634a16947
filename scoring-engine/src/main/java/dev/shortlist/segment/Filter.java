package dev.shortlist.segment;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimaps;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.Table;
import dev.shortlist.spark.ParsedSql;
import dev.shortlist.spark.Spark;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * A user's condition on rows, in Spark SQL's syntax. The text is parsed once, with no substitution of variables; the
 * tree may hold only listed operators and functions; and what runs is built from that tree, never from the text.
 */
public final class Filter {
    static final int MAX_LENGTH = 20_000;
    static final int MAX_DEPTH = 40;
    static final int MAX_REPEATS = 2_000;
    private static final int MAX_COMPILED_DEPTH = 10;
    private static final Set<String> COMPARISONS = Set.of(
            "EqualTo",
            "EqualNullSafe",
            "In",
            "IsNull",
            "IsNotNull",
            "Like",
            "ILike",
            "LessThan",
            "LessThanOrEqual",
            "GreaterThan",
            "GreaterThanOrEqual",
            "between");

    private final ParsedSql tree;

    /**
     * A filter on one table.
     *
     * @param passes whether a row passes; null for a row on which the condition is unknown
     * @param candidates the rows that pass, plus the rows that might pass if an unreadable cell could be read
     * @param readError why a candidate cannot be judged; null for the others
     */
    public record Bound(Column passes, Column candidates, Column readError, Set<String> columns) {}

    private Filter(ParsedSql tree) {
        this.tree = tree;
    }

    public static Filter parse(String text) {
        return parse(text, "filter", "Put text in 'single quotes', and a name with spaces in `backticks`.");
    }

    /**
     * @param kind what messages call the expression, such as "filter"
     * @param advice the remedy to add to the message for a syntax error
     */
    public static Filter parse(String text, String kind, String advice) {
        ParsedSql tree = expression(text, kind, advice);
        tree.nodes().forEach(node -> requireAllowed(node, kind));
        return new Filter(tree);
    }

    /** Parses an expression and checks its length and depth, but allows any function. The caller must refuse the functions that it does not know. */
    public static ParsedSql expression(String text, String kind, String advice) {
        if (text.length() > MAX_LENGTH) {
            throw ShortlistException.invalid("The " + kind + " is longer than the limit of " + MAX_LENGTH
                    + " characters. Put a long list of keys in a source of its own.");
        }
        // The parser's time grows fast with nesting, so brackets and stacked operators are counted before it starts.
        int depth = 0;
        int deepest = 0;
        Matcher token = Pattern.compile("(?i)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|(\\(|\\bcase\\b)|(\\)|\\bend\\b)")
                .matcher(text);
        while (token.find()) {
            depth = Math.max(0, depth + (token.group(1) != null ? 1 : token.group(2) != null ? -1 : 0));
            deepest = Math.max(deepest, depth);
        }
        if (deepest > MAX_DEPTH) {
            throw tooDeep(kind);
        }
        try {
            ParsedSql tree = ParsedSql.expression(text);
            if (tree.repeatsMoreThan(MAX_REPEATS)) {
                throw ShortlistException.invalid(
                        "Written out in full, the " + kind + " repeats more than the limit of " + MAX_REPEATS
                                + " terms, because nullif, between and \"case x when\" repeat their first value. Nest fewer of them inside each other.");
            }
            if (tree.depth() > 2 * MAX_DEPTH) {
                throw tooDeep(kind);
            }
            return tree;
        } catch (StackOverflowError e) {
            throw tooDeep(kind);
        } catch (Exception e) {
            if (e instanceof AnalysisException || e instanceof ArithmeticException) {
                String reason = Spark.explain(e).getMessage().strip();
                throw ShortlistException.invalid(
                        "The " + kind + " " + Names.quote(text) + " cannot be read. " + reason + " " + advice, e);
            }
            throw Spark.explain(e);
        }
    }

    private static void requireAllowed(ParsedSql node, String kind) {
        String name = node.name();
        if (!FilterTranslator.allows(name)) {
            throw ShortlistException.invalid(
                    node.isCall()
                            ? "A " + kind + " cannot call " + Names.quote(name) + ". It can call: "
                                    + String.join(", ", FilterTranslator.functions()) + "."
                            : "A " + kind + " cannot hold "
                                    + (name.matches(".*(Subquery|Exists|ListQuery).*")
                                            ? "a subquery"
                                            : name.equals("Alias") ? "two values with no operator between them" : name)
                                    + ". Use columns, values, comparisons, and, or, not, in, between and like.");
        }
    }

    private static ShortlistException tooDeep(String kind) {
        return ShortlistException.invalid("The " + kind + " nests deeper than the limit of " + MAX_DEPTH
                + ". Simplify it, for example by using in (...) for a list of values.");
    }

    /** Returns the column names in the filter, as the user wrote them. */
    public List<String> columnNames() {
        return tree.nodes()
                .flatMap(node -> node.columnName().stream())
                .filter(name -> !name.equalsIgnoreCase("current_date"))
                .toList();
    }

    /** Whether the filter depends on {@code current_date}. */
    public boolean readsToday() {
        return tree.nodes().anyMatch(FilterTranslator::isToday);
    }

    /** Returns the string literals that must match a cell exactly. If the filter changes the case or spacing of any text, there are none. */
    List<String> exactTexts() {
        return tree.nodes().anyMatch(node -> node.name().matches("lower|upper|trim|ILike")) ? List.of() : textsIn(tree);
    }

    private static List<String> textsIn(ParsedSql node) {
        return node.nodes()
                .flatMap(each -> each.constant().stream())
                .map(ParsedSql.Constant::value)
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
    }

    /** Throws if a comparison has a column name in quotes and no real column. In Spark SQL "age" is a string, so the test would be constant. */
    private static void refuseQuotedName(ParsedSql node, Table table) {
        if (COMPARISONS.contains(node.name())
                && node.nodes().allMatch(each -> each.columnName().isEmpty())) {
            for (String text : textsIn(node)) {
                if (!Names.matches(text, table.columns()).isEmpty()) {
                    throw ShortlistException.invalid(
                            "In quotes, " + Names.quote(text)
                                    + " is a text and not the column. Write the column's name without quotes, or in `backticks`.");
                }
            }
        }
    }

    /** Evaluates the expression as a number for each row. The result is null where a value is missing or cannot be converted. */
    public Column number(Table table, LocalDate today) {
        return interpretedIfDeep(tree, new FilterTranslator(table, today, new Conversions(table), tree).number());
    }

    /**
     * Spark's time to generate code doubles with each level of shared terms inside one another. It generates none for the
     * body of a lambda, so a deep expression is put into one.
     */
    private static Column interpretedIfDeep(ParsedSql source, Column value) {
        return source.depth() <= MAX_COMPILED_DEPTH
                ? value
                : functions
                        .transform(functions.array(functions.lit(0)), unused -> value)
                        .getItem(0);
    }

    /** Parses a segment's filter and binds it to a table. A null {@code where} passes every row. */
    public static Bound bind(@Nullable String where, Table table, LocalDate today) {
        return bind(where, table, today, table.readError());
    }

    /** @param readError a column that says why a row could not be read, and so is rejected; null for a readable row */
    public static Bound bind(@Nullable String where, Table table, LocalDate today, Column readError) {
        return where == null
                ? new Bound(functions.lit(true), functions.lit(true), readError, Set.of())
                : parse(where).bind(table, today, readError);
    }

    /** @param today what {@code current_date} means */
    private Bound bind(Table table, LocalDate today, Column readError) {
        Problems problems = new Problems();
        Set<String> columns = new LinkedHashSet<>();
        Conversions conversions = new Conversions(table);
        // Each conjunct is grouped with the read errors that can make it unknown, so that Spark can still push the
        // other conjuncts down.
        LinkedListMultimap<Set<Column>, Column> testsByReadErrors = LinkedListMultimap.create();
        Set<Column> readErrors = new LinkedHashSet<>(List.of(readError));
        conjuncts(tree)
                .forEach(part -> problems.check(() -> {
                    part.nodes().forEach(node -> refuseQuotedName(node, table));
                    FilterTranslator translation = new FilterTranslator(table, today, conversions, part);
                    Column test = interpretedIfDeep(part, translation.condition());
                    List<Column> unconverted = conversions.takeReadErrors().stream()
                            .map(error -> interpretedIfDeep(part, error))
                            .toList();
                    columns.addAll(translation.columns());
                    readErrors.addAll(unconverted);
                    Stream<Column> unread = translation.columns().stream()
                            .filter(table::mayBeUnreadable)
                            .map(name -> Spark.column(name).isNull().and(readError.isNotNull()));
                    testsByReadErrors.put(
                            Stream.concat(unconverted.stream().map(Column::isNotNull), unread)
                                    .collect(ImmutableSet.toImmutableSet()),
                            test);
                }));
        problems.throwIfAny();
        List<Column> candidates = new ArrayList<>();
        Multimaps.asMap(testsByReadErrors).forEach((errors, tests) -> {
            Stream<Column> passesOrUnknown = Stream.concat(Stream.of(balanced(tests, Column::and)), errors.stream());
            candidates.add(balanced(passesOrUnknown.toList(), Column::or));
        });
        return new Bound(
                balanced(testsByReadErrors.values(), Column::and),
                balanced(candidates, Column::and),
                functions.coalesce(readErrors.toArray(Column[]::new)),
                columns);
    }

    /** Joins conditions as a balanced tree, since a chain of thousands would overflow Spark's stack. */
    private static Column balanced(List<Column> tests, BinaryOperator<Column> join) {
        int half = tests.size() / 2;
        return half == 0
                ? tests.get(0)
                : join.apply(balanced(tests.subList(0, half), join), balanced(tests.subList(half, tests.size()), join));
    }

    private static Stream<ParsedSql> conjuncts(ParsedSql node) {
        return node.name().equals("And") ? node.children().stream().flatMap(Filter::conjuncts) : Stream.of(node);
    }
}
