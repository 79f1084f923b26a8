/** The HTTP port: every unary call as JSON, and the health checks. */
@NullMarked
package io.tickwell.server.http;

import org.jspecify.annotations.NullMarked;
