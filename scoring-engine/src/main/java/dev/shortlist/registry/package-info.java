/** Model versions and aliases, and the binding of their inputs to columns. */
package dev.shortlist.registry;
