/** Lowers PMML to the kernel package's batch operations on columns of doubles. */
package dev.shortlist.model.compiler;
