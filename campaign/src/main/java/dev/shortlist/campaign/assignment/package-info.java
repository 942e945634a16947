/** The third stage of a selection: the random draw of the control group and the cells. */
package dev.shortlist.campaign.assignment;
