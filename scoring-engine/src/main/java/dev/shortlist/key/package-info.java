/** The text of a customer key, its hash, and the loose form in which feeds match it. */
package dev.shortlist.key;
