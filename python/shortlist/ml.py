"""A scorer as a stage of a PySpark ML Pipeline. This module is separate because pyspark.ml needs NumPy."""

from __future__ import annotations

from pyspark.ml import Transformer
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLReadable, MLReader, MLWritable, MLWriter
from pyspark.sql import DataFrame

from shortlist.scorer import Scorer


class ScorerStage(Transformer, MLReadable["ScorerStage"], MLWritable):
    """A pipeline stage that scores its rows. A saved pipeline contains the model and the scorer's options."""

    def __init__(self, scorer: Scorer) -> None:
        super().__init__()
        self.scorer = scorer

    def _transform(self, dataset: DataFrame) -> DataFrame:
        return self.scorer.transform(dataset)

    def write(self) -> MLWriter:
        return _Writer(self)

    @classmethod
    def read(cls) -> MLReader[ScorerStage]:
        return _Reader()


class _Writer(MLWriter):
    def __init__(self, stage: ScorerStage) -> None:
        super().__init__()
        self.stage = stage

    def saveImpl(self, path: str) -> None:
        DefaultParamsWriter.saveMetadata(self.stage, path, self.sc)
        self.stage.scorer.save(f"{path}/scorer")


class _Reader(MLReader[ScorerStage]):
    def load(self, path: str) -> ScorerStage:
        stage = ScorerStage(Scorer.restore(f"{path}/scorer"))
        stage.uid = DefaultParamsReader.loadMetadata(path, self.sc)["uid"]
        return stage
