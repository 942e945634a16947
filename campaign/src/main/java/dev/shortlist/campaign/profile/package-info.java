/** How the best of a run, or the audience of a release, differs from the rest. */
package dev.shortlist.campaign.profile;
