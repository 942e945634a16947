/** All that a workspace holds of one customer, and erasing it. Start at {@link dev.shortlist.privacy.Eraser}. */
package dev.shortlist.privacy;
