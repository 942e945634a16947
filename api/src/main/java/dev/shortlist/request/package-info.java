/**
 * Where users' JSON and YAML become the records that the services take, the same for every way in. Start at
 * {@code Requests}.
 */
package dev.shortlist.request;
