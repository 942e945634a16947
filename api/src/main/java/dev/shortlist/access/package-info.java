/** Roles, tokens and the audit log. */
package dev.shortlist.access;
