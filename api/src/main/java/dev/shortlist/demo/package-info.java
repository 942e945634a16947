/** A workspace of synthetic customers to try. */
package dev.shortlist.demo;
