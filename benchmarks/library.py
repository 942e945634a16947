"""Times the scorer library beside its peers in one PySpark session. `benchmarks/run library` submits this job."""

import functools
import statistics
import sys
import time
from collections.abc import Iterator
from typing import Any, Callable

import pandas
import xgboost
from pyspark.sql import DataFrame, SparkSession, functions
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.types import DoubleType

from shortlist import Scorer

NARROW, WIDE, PMML, BOOSTER, OUT = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()


def with_library(model: str) -> Callable[[DataFrame], DataFrame]:
    return lambda rows: Scorer.load(model).transform(rows)


def with_sql_function(name: str, model_inputs: list[str]) -> Callable[[DataFrame], DataFrame]:
    return lambda rows: rows.selectExpr("*", f"{name}(struct({', '.join(model_inputs)})) score")


def with_pandas_udf(rows: DataFrame) -> DataFrame:
    """Scores with XGBoost itself, on one thread for each task. XGBoost matches the categories by their names."""
    names = xgboost.Booster(model_file=BOOSTER).feature_names

    def predict(batches: Iterator[pandas.DataFrame]) -> Iterator[pandas.Series]:
        booster = xgboost.Booster({"nthread": 1}, model_file=BOOSTER)
        categories = {name: "category" for name, kind in zip(names, booster.feature_types) if kind == "c"}
        for batch in batches:
            yield pandas.Series(booster.inplace_predict(batch.astype(categories)))

    udf: Any = pandas_udf
    return rows.withColumn("score", udf(predict, DoubleType())(functions.struct(*names)))


def write(data: str, score: Callable[[DataFrame], DataFrame]) -> None:
    # The synthetic data spells this flag as text, and XGBoost takes only a boolean.
    rows = spark.read.parquet(data).withColumn("Deductions", functions.col("Deductions").cast("boolean"))
    score(rows).write.mode("overwrite").parquet(OUT)


def seconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(data: str, jobs: dict[str, tuple[int, Callable[[DataFrame], DataFrame]]]) -> None:
    """Prints each job's first time, and the median of its repeats. The first job is the baseline."""
    table = spark.read.parquet(data)
    print(f"\n{table.count():,} rows of {len(table.columns)} columns")
    print("| Job | First, s | Warm, s | Times the copy | Mean score |\n|---|--:|--:|--:|--:|")
    baseline = None
    for name, (repeats, score) in jobs.items():
        work = functools.partial(write, data, score)
        first = seconds(work)
        warm = statistics.median(seconds(work) for _ in range(repeats)) if repeats else first
        baseline = baseline or warm
        written = spark.read.parquet(OUT)
        mean = f"{written.selectExpr('avg(score)').collect()[0][0]:.6f}" if "score" in written.columns else ""
        print(f"| {name} | {first:.1f} | {warm:.1f} | {warm / baseline:.2f} | {mean} |", flush=True)


inputs = ["Age", "Employment", "Education", "Marital", "Occupation", "Income", "Gender", "Hours"]
Scorer.load(PMML).register(spark, "shortlist")
spark.udf.registerJavaFunction("jpmml", "dev.shortlist.benchmarks.JpmmlFunction", DoubleType())
for folder in (NARROW, WIDE):
    compare(
        folder,
        {
            "Copy, with no score": (3, lambda rows: rows),
            "PMML: transform": (3, with_library(PMML)),
            "PMML: SQL function": (0, with_sql_function("shortlist", inputs)),
            "PMML: JPMML in a UDF": (0, with_sql_function("jpmml", inputs)),
            "XGBoost file: transform": (1, with_library(BOOSTER)),
            "XGBoost file: XGBoost in a pandas UDF": (1, with_pandas_udf),
        },
    )
