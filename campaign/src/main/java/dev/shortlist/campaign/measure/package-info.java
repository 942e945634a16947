/** Compares a run or a release with outcomes: lift, uplift and profit. */
package dev.shortlist.campaign.measure;
