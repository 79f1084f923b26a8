/** Posts firings to HTTP endpoints as Standard Webhooks, at the addresses that a node allows. */
@NullMarked
package io.tickwell.server.webhook;

import org.jspecify.annotations.NullMarked;
