"""Scores PySpark DataFrames with PMML, XGBoost and LightGBM models. No row passes through Python."""

from shortlist.scorer import Scorer

__all__ = ["Scorer"]
