/** The text of a customer key, its hash, and the normalized form by which opt-out and other lists are matched to it. */
package dev.shortlist.key;
