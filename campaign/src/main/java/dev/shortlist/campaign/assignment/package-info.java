/** The third stage of a selection: the random draw of the control group and the test cells (variants of the message). */
package dev.shortlist.campaign.assignment;
