/** The thresholds at which a feed or a run looks broken, as pure functions with no Spark, SQL or clock. */
package dev.shortlist.campaign.feed;
