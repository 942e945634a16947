/** Loads bounces, and removes the undelivered messages from the contact history. */
package dev.shortlist.campaign.feedback;
