/** Takes back the contacts whose messages did not arrive. */
package dev.shortlist.campaign.feedback;
