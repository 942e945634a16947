/** Finds and erases the data that a workspace holds about a customer. Start at {@link dev.shortlist.privacy.Eraser}. */
package dev.shortlist.privacy;
