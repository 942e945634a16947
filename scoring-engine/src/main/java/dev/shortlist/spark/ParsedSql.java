package dev.shortlist.spark;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ILike;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** A node of an expression in Spark SQL, parsed with no substitution of variables, and not yet bound to any table. */
public final class ParsedSql {
    /** A literal value. */
    public record Constant(
            Column column, DataType type, @Nullable Object value) {}

    private final Expression node;

    private ParsedSql(Expression node) {
        this.node = node;
    }

    /** Parses an expression. Spark throws an AnalysisException if the text is not a valid expression. */
    public static ParsedSql expression(String text) {
        return new ParsedSql(new CatalystSqlParser().parseExpression(text));
    }

    /** Returns the unqualified table names that a query reads, in lower case. Throws if the text is a command and not a query. */
    public static Set<String> tablesIn(String query) {
        Set<String> names = new LinkedHashSet<>();
        collectTables(new CatalystSqlParser().parseQuery(query), names);
        return names;
    }

    private static void collectTables(TreeNode<?> node, Set<String> names) {
        if (node instanceof UnresolvedRelation relation
                && relation.multipartIdentifier().size() == 1) {
            names.add(relation.multipartIdentifier().apply(0).toLowerCase(Locale.ROOT));
        }
        Iterables.concat(
                        CollectionConverters.asJava(node.children()), CollectionConverters.asJava(node.innerChildren()))
                .forEach(child -> collectTables((TreeNode<?>) child, names));
    }

    /** A function's name in lower case, or else Spark's name for the operator, such as {@code EqualTo}. */
    public String name() {
        return node instanceof UnresolvedFunction call && !call.isDistinct()
                ? call.nameParts().mkString(".").toLowerCase(Locale.ROOT)
                : node.getClass().getSimpleName();
    }

    public boolean isCall() {
        return node instanceof UnresolvedFunction;
    }

    public List<ParsedSql> children() {
        return CollectionConverters.asJava(node.children()).stream()
                .map(ParsedSql::new)
                .toList();
    }

    /** This node and all below it. */
    public Stream<ParsedSql> nodes() {
        return Stream.concat(Stream.of(this), children().stream().flatMap(ParsedSql::nodes));
    }

    /** How many levels lie below this node. */
    public int depth() {
        return children().stream().mapToInt(child -> 1 + child.depth()).max().orElse(0);
    }

    public Optional<String> columnName() {
        return node instanceof UnresolvedAttribute column
                ? Optional.of(column.nameParts().mkString("."))
                : Optional.empty();
    }

    public Optional<Constant> constant() {
        return node instanceof Literal literal
                ? Optional.of(new Constant(
                        ExpressionUtils.column(literal),
                        literal.dataType(),
                        CatalystTypeConverters.convertToScala(literal.value(), literal.dataType())))
                : Optional.empty();
    }

    /** Returns the target type of a {@code Cast} node. */
    public DataType castType() {
        return ((Cast) node).dataType();
    }

    /** Returns the escape character of a {@code Like} or {@code ILike} node. */
    public String escape() {
        return String.valueOf(node instanceof Like like ? like.escapeChar() : ((ILike) node).escapeChar());
    }

    /** What is written in the quotes of a literal such as {@code timestamp'2027-01-15 09:00'}. */
    public String quotedText() {
        Origin place = node.origin();
        return place.sqlText()
                .get()
                .substring(
                        (Integer) place.startIndex().get(),
                        (Integer) place.stopIndex().get() + 1)
                .replaceAll("^[^'\"]*.|.$", "");
    }

    /**
     * Whether expanding this expression repeats more than {@code most} nodes. Some operators repeat their first
     * operand, so nesting them multiplies the size: {@code nullif(a, b)} is
     * {@code case when a = b then null else a end}.
     */
    public boolean repeatsMoreThan(int most) {
        Set<Expression> seen = Sets.newIdentityHashSet();
        Deque<ParsedSql> waiting = new ArrayDeque<>(List.of(this));
        int repeats = 0;
        while (!waiting.isEmpty() && repeats <= most) {
            ParsedSql next = waiting.pop();
            // The parser itself repeats the operand of "case a when 1 ...", as one object in several places.
            repeats += seen.add(next.node) ? 0 : 1;
            List<ParsedSql> operands = next.children();
            operands.forEach(waiting::push);
            if (next.name().equals("nullif") || next.name().equals("between")) {
                operands.stream().limit(1).forEach(waiting::push);
            }
        }
        return repeats > most;
    }
}
