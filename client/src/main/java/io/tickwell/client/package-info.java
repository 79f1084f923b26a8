/** The Java SDK. Start at {@link io.tickwell.client.Tickwell}. */
@NullMarked
package io.tickwell.client;

import org.jspecify.annotations.NullMarked;
