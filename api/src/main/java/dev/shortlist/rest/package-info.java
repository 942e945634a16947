/** The HTTP server and its routes. */
package dev.shortlist.rest;
