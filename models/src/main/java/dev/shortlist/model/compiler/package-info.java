/** Lowers PMML to the batch operations of the kernel. */
package dev.shortlist.model.compiler;
