package dev.shortlist.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.jpmml.evaluator.Evaluator;
import org.jpmml.evaluator.InputField;
import org.jpmml.evaluator.LoadingModelEvaluatorBuilder;

/** The library benchmark's peer: JPMML-Evaluator in a Spark UDF, as a team would write it. The model is loaded once. */
public final class JpmmlFunction implements UDF1<Row, Double> {
    private static final Evaluator EVALUATOR = load();

    private static Evaluator load() {
        try {
            return new LoadingModelEvaluatorBuilder()
                    .load(new File(System.getProperty("shortlist.pmml")))
                    .build();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Double call(Row row) {
        Map<String, Object> arguments = new HashMap<>();
        for (InputField field : EVALUATOR.getInputFields()) {
            arguments.put(field.getName(), row.getAs(field.getName()));
        }
        return ((Number) requireNonNull(EVALUATOR.evaluate(arguments).get("probability(1)"))).doubleValue();
    }
}
