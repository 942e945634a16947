/**
 * The scorer as a library for any Spark job; callers start at {@link dev.shortlist.scorer.Scorer}.
 *
 * <p>One jar serves Spark 3.5 with Scala 2.12 and Spark 4 with Scala 2.13. So this package calls only Spark's public
 * methods, and none that takes or returns a Scala collection. What goes to the executors is a named class, because
 * relocating the jar's packages breaks serializable lambdas.
 */
package dev.shortlist.scorer;
