/** The one join by key, which exclusions, households, look-ups, bounces, evaluations and reports all use. */
package dev.shortlist.campaign.join;
