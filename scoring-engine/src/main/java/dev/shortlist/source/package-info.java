/** Where rows come from. A new kind of source is a {@code Connector}; a new kind of file is a {@code FileFormat}. */
package dev.shortlist.source;
