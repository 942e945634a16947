/** The workspace and its database: migrations, versioned definitions, and the dependencies that stop an object in use from being removed. */
package dev.shortlist.catalog;
