/** Turns a release into the files that its layout asks for. Start at {@link dev.shortlist.campaign.layout.LaidOutList}. */
package dev.shortlist.campaign.layout;
