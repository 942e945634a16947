/** HTTP request and response handling that REST and the console share. */
package dev.shortlist.http;
