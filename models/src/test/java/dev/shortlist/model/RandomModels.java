package dev.shortlist.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates PMML that mixes every tree shape, predicate, strategy, ensemble method and transformation. */
final class RandomModels {
    static final List<String> INPUTS = List.of("d", "f", "i", "c", "o", "b");
    private static final List<String> NUMBERS = List.of("d", "f", "i", "n0", "n1", "n2");
    private static final List<String> LABELS = List.of("red", "green", "blue");

    private final Random random;
    private final String precision;
    private int ids;

    RandomModels(long seed) {
        random = new Random(seed);
        precision = random.nextInt(3) == 0 ? " x-mathContext='float'" : "";
    }

    byte[] file() {
        boolean classes = random.nextBoolean();
        String range = pick(
                "",
                "<Interval closure='closedOpen' leftMargin='-3' rightMargin='3.5'/>",
                "<Value value='2' property='missing'/><Value value='1' property='invalid'/>");
        String fields = Pmml.number("d", "double", range)
                + Pmml.number("f", "float", pick("", range))
                + Pmml.number("i", "integer", pick("", range))
                + Pmml.category("c", "string", "a", "b", "c", "e")
                + Pmml.category("o", "string")
                + Pmml.category("b", "boolean")
                + (classes
                        ? Pmml.category("y", "string", "red", "green", "blue")
                        : Pmml.number("y", precision.isEmpty() ? "double" : "float", ""));
        String derived = IntStream.range(0, 3)
                .mapToObj(i -> "<DerivedField name='n" + i + "' optype='continuous' dataType='"
                        + pick("double", "double", "float") + "'>" + transformation(2) + "</DerivedField>")
                .collect(joining());
        return Pmml.file(
                fields,
                "<TransformationDictionary>" + derived + "</TransformationDictionary>" + model(classes, 2, true));
    }

    /** A cell for an input: on a threshold, beside one, missing, unseen or far out. Null is missing. */
    Object cell(String input, double missingShare) {
        if (random.nextDouble() < missingShare) {
            return null;
        }
        double number = random.nextInt(50) == 0 ? pick(1e9, -1e9, 2147483647.0) : threshold();
        return switch (input) {
            case "c", "o" -> random.nextInt(20) == 0 ? "unseen" : pick("a", "b", "c", "e");
            case "b" -> pick("true", "false");
            case "i" -> Math.rint(number);
            default ->
                pick(
                        number,
                        Math.nextUp(number),
                        Math.nextDown(number),
                        (double) Math.nextUp((float) number),
                        (double) Math.nextDown((float) number),
                        number + random.nextGaussian());
        };
    }

    private String model(boolean classes, int depth, boolean top) {
        String head = " functionName='" + (classes ? "classification" : "regression") + "'" + precision;
        // The derived field keeps plain JPMML from handing one segment's inputs to the next; see Repairs.
        String schema = schema(top)
                + (top
                        ? ""
                        : "<LocalTransformations><DerivedField name='unread' optype='continuous' dataType='double'><Constant>0</Constant></DerivedField></LocalTransformations>");
        String targets = classes || random.nextInt(4) > 0
                ? ""
                : "<Targets><Target field='y' rescaleFactor='0.3' rescaleConstant='1.1' "
                        + pick("", "min='-1' max='2'", "castInteger='round'") + ">"
                        + pick("", "<TargetValue defaultValue='0.25'/>") + "</Target></Targets>";
        int kind = random.nextInt(depth == 0 ? 3 : 7);
        if (kind < 2) {
            return "<TreeModel" + head + " missingValueStrategy='"
                    + pick("none", "none", "defaultChild", "lastPrediction", "nullPrediction")
                    + "' noTrueChildStrategy='"
                    + pick("returnLastPrediction", "returnLastPrediction", "returnNullPrediction") + "'>" + schema
                    + targets + node(classes, pick(1, 3, 3, 4, top ? 8 : 4), "<True/>", ++ids) + "</TreeModel>";
        }
        if (kind == 2) {
            return "<RegressionModel" + head + " normalizationMethod='"
                    + (classes ? pick("softmax", "logit", "none") : pick("none", "logit", "exp", "cloglog")) + "'>"
                    + schema + targets
                    + (classes
                            ? LABELS.stream()
                                    .map(label -> table(" targetCategory='" + label + "'"))
                                    .collect(joining())
                            : table(""))
                    + "</RegressionModel>";
        }
        String method = classes
                ? pick("majorityVote", "weightedMajorityVote", "average", "weightedAverage", "selectFirst")
                : pick(
                        "sum",
                        "sum",
                        "weightedSum",
                        "average",
                        "weightedAverage",
                        "median",
                        "weightedMedian",
                        "selectFirst",
                        "modelChain");
        boolean passesOn = method.equals("selectFirst") || method.equals("modelChain");
        String segments = method.equals("modelChain")
                ? chain(depth)
                : IntStream.range(0, 1 + random.nextInt(5))
                        .mapToObj(i -> "<Segment weight='" + pick("1", "0.5", "2.25") + "'>"
                                + (method.equals("selectFirst") ? predicate(1) : "<True/>")
                                + model(classes, random.nextInt(4) == 0 ? depth - 1 : 0, false) + "</Segment>")
                        .collect(joining());
        return "<MiningModel" + head + ">" + schema + (passesOn ? "" : targets) + "<Segmentation multipleModelMethod='"
                + method + "' missingThreshold='" + pick("1", "0.4") + "' missingPredictionTreatment='"
                + pick("returnMissing", "continue", passesOn || method.endsWith("edian") ? "continue" : "skipSegment")
                + "'>" + segments + "</Segmentation></MiningModel>";
    }

    private String chain(int depth) {
        String name = "link" + ++ids;
        String first = model(false, depth - 1, false)
                .replaceFirst(
                        "</MiningSchema>",
                        "</MiningSchema><Output><OutputField name='" + name
                                + "' optype='continuous' dataType='double'/></Output>");
        return "<Segment><True/>" + first + "</Segment><Segment><True/><RegressionModel functionName='regression'"
                + precision + ">" + Pmml.schema(name, "<MiningField name='y' usageType='target'/>")
                + "<RegressionTable intercept='0.1'><NumericPredictor name='" + name
                + "' coefficient='0.7'/></RegressionTable></RegressionModel></Segment>";
    }

    private String schema(boolean top) {
        return Pmml.schema(Stream.concat(
                        Stream.of("<MiningField name='y' usageType='target'/>"),
                        INPUTS.stream().map(name -> {
                            boolean number = NUMBERS.contains(name);
                            String replacement = number ? "1" : name.equals("b") ? "true" : "b";
                            String invalid = pick(
                                    "",
                                    "invalidValueTreatment='asMissing'",
                                    "invalidValueTreatment='asMissing'",
                                    "invalidValueTreatment='asValue' invalidValueReplacement='" + replacement + "'",
                                    number ? "" : "invalidValueTreatment='asIs'");
                            return !top && random.nextInt(20) > 0
                                    ? name
                                    : "<MiningField name='" + name + "' " + invalid
                                            + pick("", "", " missingValueReplacement='" + replacement + "'")
                                            + (number && random.nextInt(4) == 0
                                                    ? " lowValue='-2' highValue='2' outliers='"
                                                            + pick("asExtremeValues", "asMissingValues") + "'"
                                                    : "")
                                            + "/>";
                        }))
                .toArray(String[]::new));
    }

    private String node(boolean classes, int depth, String predicate, int id) {
        StringBuilder body = new StringBuilder(predicate);
        if (classes) {
            LABELS.forEach(label -> body.append(
                    "<ScoreDistribution value='" + label + "' recordCount='" + (1 + random.nextInt(9)) + "'/>"));
        }
        String defaultChild = "";
        if (depth > 0 && random.nextInt(12) > 0) {
            String field = pick(NUMBERS);
            double at = threshold();
            List<String> predicates = switch (random.nextInt(4)) {
                case 0 -> List.of(compare(field, "lessOrEqual", at), compare(field, "greaterThan", at));
                case 1 -> List.of(predicate(2), "<True/>");
                case 2 ->
                    List.of(
                            compare(field, "lessThan", at),
                            compare(field, "lessThan", at + 1),
                            "<SimplePredicate field='" + field + "' operator='isMissing'/>");
                default ->
                    Stream.generate(() -> predicate(2))
                            .limit(1 + random.nextInt(3))
                            .toList();
            };
            int first = ids + 1;
            ids += predicates.size();
            defaultChild = " defaultChild='" + (first + random.nextInt(predicates.size())) + "'";
            IntStream.range(0, predicates.size())
                    .forEach(i -> body.append(node(classes, depth - 1, predicates.get(i), first + i)));
        }
        return "<Node id='" + id + "' score='" + (classes ? pick(LABELS) : random.nextGaussian()) + "'" + defaultChild
                + ">" + body + "</Node>";
    }

    private String predicate(int depth) {
        return switch (random.nextInt(depth == 0 ? 7 : 9)) {
            case 0 ->
                "<SimpleSetPredicate field='" + pick("c", "o") + "' booleanOperator='" + pick("isIn", "isNotIn")
                        + "'><Array type='string'>" + pick("a", "a c", "b c e", "e a")
                        + "</Array></SimpleSetPredicate>";
            case 1 ->
                "<SimplePredicate field='" + pick("c", "o", "d", "n0") + "' operator='"
                        + pick("isMissing", "isNotMissing") + "'/>";
            case 2 ->
                "<SimplePredicate "
                        + pick(
                                "field='c' value='b'",
                                "field='o' value='e'",
                                "field='b' value='true'",
                                "field='i' value='1'",
                                "field='f' value='0.1'")
                        + " operator='" + pick("equal", "notEqual") + "'/>";
            case 7, 8 ->
                "<CompoundPredicate booleanOperator='" + pick("and", "or", "xor", "surrogate") + "'>"
                        + Stream.generate(() -> predicate(depth - 1))
                                .limit(2 + random.nextInt(2))
                                .collect(joining()) + "</CompoundPredicate>";
            default ->
                compare(pick(NUMBERS), pick("lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual"), threshold());
        };
    }

    /** JPMML is very slow to compare an integer with a fraction, so that is kept rare. */
    private String compare(String field, String operator, double value) {
        return "<SimplePredicate field='" + field + "' operator='" + operator + "' value='"
                + (field.equals("i") && random.nextInt(10) > 0 ? Math.rint(value) : value) + "'/>";
    }

    private String table(String attributes) {
        return "<RegressionTable intercept='" + random.nextGaussian() + "'" + attributes + "><NumericPredictor name='"
                + pick(NUMBERS) + "' exponent='" + pick(1, 1, 2) + "' coefficient='" + random.nextGaussian() / 4 + "'/>"
                + "<CategoricalPredictor name='c' value='a' coefficient='0.3'/><CategoricalPredictor name='c' value='e' coefficient='-0.7'/>"
                + pick(
                        "",
                        "<PredictorTerm coefficient='0.1'><FieldRef field='f'/><FieldRef field='i'/></PredictorTerm>")
                + "</RegressionTable>";
    }

    private String transformation(int depth) {
        String field = pick("d", "f", "i");
        String fallback = pick("", "", " mapMissingTo='0.5'");
        return switch (random.nextInt(7)) {
            case 0 ->
                "<NormContinuous field='" + field + "' outliers='" + pick("asIs", "asMissingValues", "asExtremeValues")
                        + "'" + fallback
                        + "><LinearNorm orig='-2' norm='0.1'/><LinearNorm orig='0.1' norm='0.7'/><LinearNorm orig='1' norm='-0.3'/><LinearNorm orig='2' norm='3'/></NormContinuous>";
            case 1 ->
                "<Discretize field='" + field + "'" + fallback + pick("", " defaultValue='2'")
                        + "><DiscretizeBin binValue='-1'><Interval closure='openClosed' rightMargin='0.1'/></DiscretizeBin><DiscretizeBin binValue='1'><Interval closure='closedOpen' leftMargin='1' rightMargin='2'/></DiscretizeBin></Discretize>";
            case 2 ->
                "<MapValues outputColumn='out' dataType='double'" + fallback + pick("", " defaultValue='-2'")
                        + "><FieldColumnPair field='o' column='in'/><InlineTable><row><in>a</in><out>1.5</out></row><row><in>e</in><out>0</out></row></InlineTable></MapValues>";
            case 3 -> "<NormDiscrete field='c' value='b'" + fallback + "/>";
            case 4 ->
                "<Apply function='if'" + fallback + "><Apply function='" + pick("lessThan", "greaterOrEqual", "equal")
                        + "'>" + operand(0) + operand(0) + "</Apply>" + operand(depth) + pick("", operand(depth))
                        + "</Apply>";
            default -> call(depth, fallback + pick("", " defaultValue='1'"));
        };
    }

    private String call(int depth, String attributes) {
        boolean unary = random.nextInt(3) == 0;
        return "<Apply function='"
                + (unary
                        ? pick("ln", "exp", "sqrt", "abs", "floor", "round")
                        : pick("+", "-", "*", "/", "/", "min", "max", "sum", "pow", "modulo"))
                + "'" + attributes + pick("", " invalidValueTreatment='asMissing'") + ">" + operand(depth - 1)
                + (unary ? "" : operand(depth - 1)) + "</Apply>";
    }

    private String operand(int depth) {
        return depth > 0 && random.nextBoolean()
                ? call(depth, "")
                : random.nextInt(4) > 0
                        ? "<FieldRef field='" + pick("d", "f", "i") + "'/>"
                        : "<Constant>" + pick("2", "1.5", "3") + "</Constant>";
    }

    private double threshold() {
        return pick(0.1, (random.nextInt(15) - 7) / 2.0, (random.nextInt(61) - 30) / 10.0);
    }

    @SafeVarargs
    private <T> T pick(T... options) {
        return options[random.nextInt(options.length)];
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
