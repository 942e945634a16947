"""A thin wrapper of the Java class dev.shortlist.scorer.Scorer, with the same method names."""

from __future__ import annotations

import os
from typing import Any

from pyspark.sql import DataFrame, SparkSession


class Scorer:
    """A model and its options. A scorer is immutable: each ``with`` method returns a changed copy.

    Example: ``scored = Scorer.load("churn.ubj").transform(df)``
    """

    def __init__(self, java: Any) -> None:
        """Wraps a Java scorer. Call ``load`` instead."""
        self._java = java

    @staticmethod
    def load(model: str | os.PathLike[str] | bytes | bytearray) -> Scorer:
        """Loads a model from a file on the driver, from a Hadoop URL, or from the bytes of its file."""
        if isinstance(model, (bytes, bytearray)):
            return Scorer(_java_class().load(model))
        if not isinstance(model, (str, os.PathLike)):
            raise TypeError(
                f"Scorer.load takes a path, a URL or bytes, and not a {type(model).__name__}. "
                'Save the model to a file first, as with model.save_model("model.ubj").'
            )
        location = os.fspath(model)
        # Java's working directory does not follow Python's, so a relative path is resolved here.
        return Scorer(_java_class().load(location if ":/" in location else os.path.abspath(location)))

    @staticmethod
    def restore(folder: str) -> Scorer:
        """Loads a scorer that ``save`` has written, with its options."""
        return Scorer(_java_class().restore(folder))

    def withClass(self, label: str | int) -> Scorer:
        """Scores with the probability of this class. The default is the class 1, true or yes."""
        return Scorer(self._java.withClass(str(label)))

    def withOutput(self, output: str) -> Scorer:
        """Scores with this numeric output of the model, in place of a class's probability."""
        return Scorer(self._java.withOutput(output))

    def withExtraOutput(self, output: str, column: str) -> Scorer:
        """Adds one more of the model's outputs, such as ``probability(no)``, as a column of the given name."""
        return Scorer(self._java.withExtraOutput(output, column))

    def withMapping(self, input: str, column: str) -> Scorer:
        """Reads one of the model's inputs from a column that has another name."""
        return Scorer(self._java.withMapping(input, column))

    def withScoreColumn(self, name: str) -> Scorer:
        """Names the added column of scores, which is ``score`` by default."""
        return Scorer(self._java.withScoreColumn(name))

    def withRejectColumn(self, name: str) -> Scorer:
        """Names the added column that says why a row has no score, which is ``reject_reason`` by default."""
        return Scorer(self._java.withRejectColumn(name))

    def withReferenceEngine(self) -> Scorer:
        """Scores every row with JPMML, the reference evaluator, which is many times slower."""
        return Scorer(self._java.withReferenceEngine())

    def transform(self, df: DataFrame) -> DataFrame:
        """Returns the same rows and columns, followed by the score, the reject reason and any extra outputs."""
        if not isinstance(df, DataFrame):
            raise TypeError("transform takes a Spark DataFrame. Convert other data with spark.createDataFrame.")
        return DataFrame(self._java.transform(df._jdf), df.sparkSession)

    def register(self, spark: SparkSession, name: str) -> None:
        """Registers the SQL functions ``name`` and ``name_reject_reason``, each over a struct of columns."""
        self._java.register(spark._jsparkSession, name)

    def save(self, folder: str) -> None:
        """Writes the model, as PMML, and the options into a folder."""
        self._java.save(folder)


def _java_class() -> Any:
    """Returns the Java class Scorer from the running session, or raises an error that says how to get it there."""
    try:
        spark = SparkSession.active()
    except Exception as error:
        raise RuntimeError("Start a SparkSession before you load a model, since Spark's JVM loads it.") from error
    if type(spark).__module__.startswith("pyspark.sql.connect"):
        raise RuntimeError(
            "This is a Spark Connect session, which cannot call Shortlist's jar. Run the job with spark-submit, "
            "or start a classic session: unset SPARK_REMOTE, and leave out .remote() and --remote."
        )
    jvm: Any = spark._jvm
    scorer = jvm.dev.shortlist.scorer.Scorer
    # Py4J takes a name that it cannot find for a package.
    if type(scorer).__name__ == "JavaPackage":
        raise RuntimeError(
            "shortlist-scorer.jar is not on Spark's class path. Pass --jars /path/to/shortlist-scorer.jar to "
            "spark-submit or pyspark, or set spark.jars before the first session starts. A notebook needs a restart."
        )
    return scorer
