/** The rules of a release's life and of contact caps, as pure functions with no Spark, SQL or clock. */
package dev.shortlist.campaign.ledger;
