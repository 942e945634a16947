/** What a caller can do, whichever way they come in. Roles are checked and changes audited here. */
package dev.shortlist.service;
