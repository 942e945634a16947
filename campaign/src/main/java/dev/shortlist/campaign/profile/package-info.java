/** Profiles how a run's top customers, or a release's audience, differ from the rest of the run. */
package dev.shortlist.campaign.profile;
