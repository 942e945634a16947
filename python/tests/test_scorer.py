import csv
import os
import pathlib
import tempfile
import unittest

from pyspark.errors import IllegalArgumentException
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import SparkSession

from shortlist import Scorer
from shortlist.ml import ScorerStage

XGBOOST = pathlib.Path(os.environ["SHORTLIST_NATIVE"], "xgboost")
MODEL = XGBOOST / "BinomialClassificationAudit.ubj"

spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.jars", os.environ["SHORTLIST_JAR"])
    .config("spark.ui.enabled", False)
    .getOrCreate()
)
customers = spark.read.csv(str(XGBOOST / "Audit.csv"), header=True, inferSchema=True)


class ScorerTest(unittest.TestCase):
    def assert_scores_are_xgboosts(self, rows, column, label="1"):
        with MODEL.with_suffix(".csv").open() as file:
            expected = [float(row[f"probability({label})"]) for row in csv.DictReader(file)]
        scores = [row[column] for row in rows.collect()]
        self.assertEqual(len(scores), len(expected))
        self.assertLess(max(abs(ours - theirs) for ours, theirs in zip(scores, expected)), 1e-6)

    def test_a_model_is_loaded_from_a_path_or_bytes_and_no_row_passes_through_python(self):
        os.chdir(XGBOOST)
        for model in (MODEL, MODEL.name, MODEL.as_uri(), MODEL.read_bytes()):
            scored = Scorer.load(model).transform(customers)
            self.assertEqual(scored.columns, [*customers.columns, "score", "reject_reason"])
            self.assert_scores_are_xgboosts(scored, "score")
        self.assertNotIn("Python", scored._jdf.queryExecution().executedPlan().toString())

    def test_a_model_is_a_sql_function(self):
        Scorer.load(MODEL).withOutput("probability(0)").withReferenceEngine().register(spark, "stays")
        self.assert_scores_are_xgboosts(customers.selectExpr("stays(struct(*)) p"), "p", label="0")

    def test_a_saved_pipeline_keeps_the_options(self):
        renamed = customers.withColumnRenamed("Age", "years")
        scorer = Scorer.load(MODEL).withMapping("Age", "years").withClass(0).withExtraOutput("probability(1)", "yes")
        stage = ScorerStage(scorer.withScoreColumn("no").withRejectColumn("why"))
        with tempfile.TemporaryDirectory() as folder:
            Pipeline(stages=[stage]).fit(renamed).save(f"{folder}/pipeline")
            scored = PipelineModel.load(f"{folder}/pipeline").transform(renamed)
        self.assertEqual(scored.columns[-3:], ["no", "why", "yes"])
        self.assert_scores_are_xgboosts(scored, "no", label="0")
        self.assert_scores_are_xgboosts(scored, "yes")

    def test_the_java_stage_is_saved_and_loaded_on_this_spark(self):
        ml = spark._jvm.org.apache.spark.ml
        stages = spark.sparkContext._gateway.new_array(ml.PipelineStage, 1)
        stages[0] = spark._jvm.dev.shortlist.scorer.ScorerStage(Scorer.load(MODEL)._java)
        with tempfile.TemporaryDirectory() as folder:
            ml.Pipeline().setStages(stages).fit(customers._jdf).save(f"{folder}/pipeline")
            scored = ml.PipelineModel.load(f"{folder}/pipeline").transform(customers._jdf)
        self.assert_scores_are_xgboosts(type(customers)(scored, spark), "score")

    def test_a_missing_column_is_refused_with_a_suggestion(self):
        with self.assertRaisesRegex(IllegalArgumentException, 'Did you mean "Incomes"'):
            Scorer.load(MODEL).transform(customers.withColumnRenamed("Income", "Incomes"))


unittest.main()
