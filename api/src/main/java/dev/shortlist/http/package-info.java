/** One HTTP call, as REST and the console share it. */
package dev.shortlist.http;
