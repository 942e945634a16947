/** Errors that name a cause and a remedy, and the wording of names in them. Every module uses these. */
package dev.shortlist;
