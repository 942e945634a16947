"""These tests have a process of their own, because they need a Spark without the jar."""

import unittest
from unittest.mock import patch

from pyspark.sql import SparkSession

from shortlist import Scorer


class SetupErrorsTest(unittest.TestCase):
    def test_a_missing_session_and_then_a_missing_jar_say_what_to_do(self):
        with self.assertRaisesRegex(RuntimeError, "Start a SparkSession"):
            Scorer.load("churn.ubj")
        spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()
        with spark, self.assertRaisesRegex(RuntimeError, "--jars"):
            Scorer.load("churn.ubj")

    def test_spark_connect_is_named(self):
        # A real Connect session needs gRPC and a server. The wrapper looks only at the module of the session's class.
        session = type("SparkSession", (), {"__module__": "pyspark.sql.connect.session"})()
        with patch.object(SparkSession, "active", lambda: session), self.assertRaisesRegex(RuntimeError, "Connect"):
            Scorer.load("churn.ubj")


unittest.main()
