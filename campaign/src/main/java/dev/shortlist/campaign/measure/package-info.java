/** Holds a run or a release against outcomes: lift, uplift and profit. */
package dev.shortlist.campaign.measure;
