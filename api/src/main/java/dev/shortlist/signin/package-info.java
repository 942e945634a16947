/** Finds out who a caller of the server is, from a token, a session's cookie or an OpenID Connect provider. */
package dev.shortlist.signin;
