/** The workspace and its database: migrations, versioned definitions, and the pins that keep them. */
package dev.shortlist.catalog;
