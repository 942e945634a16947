/** One HTTP call, and the jobs that outlast it, as REST and the console share them. */
package dev.shortlist.http;
