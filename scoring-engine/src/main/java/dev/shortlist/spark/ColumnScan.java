package dev.shortlist.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A query that only filters and selects from Parquet files, run on the column batches of Spark's reader. Some columns stay in
 * those batches, where a dictionary's values can be looked up once; the others are made into rows, as Spark would.
 *
 * @param cells the expressions that build a row, with a null literal for each column that stays in the batch
 * @param vectors maps a position in the query to a column of the batch; negative for a column that is copied into the rows
 */
record ColumnScan(
        RDD<ColumnarBatch> batches, Seq<Attribute> stored, Expression filter, Seq<Expression> cells, int[] vectors)
        implements Splits.Reading {
    /**
     * Returns empty if the query does more than filter and select from columnar files, or if it computes a column in {@code staying}.
     *
     * @param staying the positions in the query of the columns to leave in the batches
     */
    static Optional<Splits.Reading> of(Dataset<Row> query, Set<Integer> staying) {
        if (!(query.queryExecution().sparkPlan() instanceof ProjectExec select)
                || query.queryExecution().optimizedPlan().subqueriesAll().nonEmpty()) {
            return Optional.empty();
        }
        FilterExec where = select.child() instanceof FilterExec found ? found : null;
        if (!((where == null ? select.child() : where.child()) instanceof FileSourceScanExec scan)
                || !scan.supportsColumnar()) {
            return Optional.empty();
        }
        List<ExprId> stored = CollectionConverters.asJava(scan.output()).stream()
                .map(Attribute::exprId)
                .toList();
        List<Expression> cells = new ArrayList<>();
        int[] vectors = new int[select.projectList().size()];
        for (int i = 0; i < vectors.length; i++) {
            Expression cell = (Expression) select.projectList().apply(i);
            if (!staying.contains(i)) {
                vectors[i] = -1;
                cells.add(cell);
            } else if (cell instanceof Alias alias && alias.child() instanceof Attribute column) {
                vectors[i] = stored.indexOf(column.exprId());
                cells.add(new Literal(null, DataTypes.NullType));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new ColumnScan(
                scan.executeColumnar(),
                scan.output(),
                where == null ? Literal.TrueLiteral() : stoppingAtNull(where.condition()),
                SparkValues.seq(cells),
                vectors));
    }

    /** Makes AND short-circuit on null as well as false, as Spark's own filter does, so that a later condition cannot fail on that row. */
    private static Expression stoppingAtNull(Expression condition) {
        return condition instanceof And both
                ? new And(stoppingAtNull(both.left()), stoppingAtNull(both.right()))
                : new EqualNullSafe(condition, Literal.TrueLiteral());
    }

    @Override
    public RDD<?> rdd() {
        return batches;
    }

    @Override
    public void read(Partition partition, TaskContext task, Splits.Sink sink) {
        // Predicate.create would work out repeated expressions first, before the conditions that guard them.
        BasePredicate passes = (BasePredicate) GeneratePredicate.generate(filter, stored);
        passes.initialize(partition.index());
        UnsafeProjection projection = UnsafeProjection.create(cells, stored);
        projection.initialize(partition.index());
        Cells current = new Cells(InternalRow.empty());
        for (scala.collection.Iterator<ColumnarBatch> all = batches.iterator(partition, task); all.hasNext(); ) {
            ColumnarBatch batch = all.next();
            Cells.Columns columns = new Cells.Columns(batch, vectors);
            for (int position = 0; position < batch.numRows(); position++) {
                InternalRow row = batch.getRow(position);
                if (passes.eval(row)) {
                    sink.add(current.moveTo(projection.apply(row), columns, position));
                }
            }
            sink.endBatch();
        }
    }
}
