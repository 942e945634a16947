/** The first stage of a selection: who may be contacted. A new kind of rule is a {@code Rule}. */
package dev.shortlist.campaign.eligibility;
