/** The thresholds at which a run, or a source or segment that a list depends on, looks broken, as pure functions with no Spark, SQL or clock. */
package dev.shortlist.campaign.feed;
