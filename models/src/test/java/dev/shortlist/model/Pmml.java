package dev.shortlist.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** Writes small PMML files for tests. */
public final class Pmml {
    private Pmml() {}

    public static byte[] file(String fields, String body) {
        return ("<PMML xmlns='http://www.dmg.org/PMML-4_4' version='4.4'><Header/>\n<DataDictionary>" + fields
                        + "</DataDictionary>\n" + body + "</PMML>")
                .getBytes(UTF_8);
    }

    public static String number(String name, String type, String content) {
        return "<DataField name='" + name + "' optype='continuous' dataType='" + type + "'>" + content + "</DataField>";
    }

    public static String category(String name, String type, String... values) {
        return "<DataField name='" + name + "' optype='categorical' dataType='" + type + "'>"
                + Arrays.stream(values)
                        .map(value -> "<Value value='" + value + "'/>")
                        .collect(joining()) + "</DataField>";
    }

    public static String schema(String... inputs) {
        return "<MiningSchema>"
                + Arrays.stream(inputs)
                        .map(name -> name.startsWith("<") ? name : "<MiningField name='" + name + "'/>")
                        .collect(joining())
                + "</MiningSchema>";
    }

    /** A model whose score is the sum of these inputs. */
    public static byte[] sumOf(String... inputs) {
        return file(
                Arrays.stream(inputs).map(name -> number(name, "double", "")).collect(joining()),
                "<RegressionModel functionName='regression'>" + schema(inputs) + "<RegressionTable intercept='0'>"
                        + Arrays.stream(inputs)
                                .map(name -> "<NumericPredictor name='" + name + "' coefficient='1'/>")
                                .collect(joining())
                        + "</RegressionTable></RegressionModel>");
    }

    /** A model of one input, x, that scores 1 where the predicate holds and 0 elsewhere. */
    public static byte[] stump(String field, String mining, String predicate) {
        return file(
                field,
                "<TreeModel functionName='regression' noTrueChildStrategy='returnLastPrediction'>"
                        + schema("<MiningField name='x' " + mining + "/>") + "<Node score='0'><True/>\n<Node score='1'>"
                        + predicate + "</Node></Node></TreeModel>");
    }

    /** A logistic regression on x, whose first class has the probability 1 / (1 + exp(-x)). */
    public static byte[] logistic(String type, String first, String second) {
        return file(
                number("x", "double", "") + category("y", type, first, second),
                "<RegressionModel functionName='classification' normalizationMethod='logit'>"
                        + schema("x", "<MiningField name='y' usageType='target'/>")
                        + "<RegressionTable intercept='0' targetCategory='" + first
                        + "'><NumericPredictor name='x' coefficient='1'/></RegressionTable>"
                        + "<RegressionTable intercept='0' targetCategory='" + second + "'/></RegressionModel>");
    }

    /** A chain of two models that always scores 7 in JPMML. For an infinite x, JPMML hands a NaN down the chain, which the compiler calls an error. */
    public static byte[] compiledWronglyForInfinity() {
        String first = "<RegressionModel functionName='regression'>" + schema("x")
                + "<Output><OutputField name='zero' optype='continuous' dataType='double'/></Output>"
                + "<RegressionTable intercept='0'><NumericPredictor name='x' coefficient='0'/></RegressionTable></RegressionModel>";
        String second = "<RegressionModel functionName='regression'>" + schema("x")
                + "<RegressionTable intercept='7'/></RegressionModel>";
        return file(
                number("x", "double", ""),
                "<MiningModel functionName='regression'>" + schema("x")
                        + "<Segmentation multipleModelMethod='modelChain'><Segment><True/>" + first
                        + "</Segment><Segment><True/>" + second + "</Segment></Segmentation></MiningModel>");
    }
}
